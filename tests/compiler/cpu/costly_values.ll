; An address is computed again after a barrier, and stays contiguous. A quotient that is only data gets an array.
; CHECK: costly_values: 2 loops
; CHECK: @__falx_cpu_workspace(i64 65920)
; CHECK: store <16 x i64>

target triple = "x86_64-pc-linux-gnu"
@signature = constant [22 x i8] c"Name = costly_values]\00"

define internal void @item(ptr dereferenceable(8) %body, i64 range(i64 0, 8192) %x, i64 %y, i64 %z, ptr %in, ptr %out) #0 {
entry:
  %divisor = load i64, ptr %body
  %quotient = udiv i64 %x, %divisor
  %own = getelementptr i64, ptr %out, i64 %x
  store i64 %quotient, ptr %own
  call void @_ZN4falx6detail3cpu13wait_for_teamE(i8 0, i64 0)
  %next = getelementptr i64, ptr %own, i64 1
  store i64 %quotient, ptr %next
  ret void
}

define ptr @launch() {
  %chosen = call ptr @__falx_cpu_compile(ptr @item, ptr @loop, ptr @signature, i32 1, i32 0, i32 32)
  ret ptr %chosen
}

declare void @loop(ptr %body, ptr %uninitialized, ptr %zeroed)
declare ptr @__falx_cpu_compile(ptr, ptr, ptr, i32, i32, i32)
declare void @_ZN4falx6detail3cpu13wait_for_teamE(i8, i64) convergent
attributes #0 = { "target-features"="+sse2,+avx2,+fma" }
