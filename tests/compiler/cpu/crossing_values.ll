; Of the values that outlive a barrier only the one that varies gets an array: 8192 floats and a gap.
; CHECK: crossing_values: 2 loops (16 lanes; 16 lanes)
; CHECK: @__falx_cpu_workspace(i64 33152)
; CHECK: fmul <16 x float>
; CHECK-NOT: call void @_ZN4falx

target triple = "x86_64-pc-linux-gnu"
@signature = constant [24 x i8] c"Name = crossing_values]\00"

define internal void @item(ptr dereferenceable(8) %body, i64 range(i64 0, 1024) %x, i64 %y, i64 %z, ptr %in, ptr %out) #0 {
entry:
  %own = getelementptr float, ptr %in, i64 %x
  %varying = load float, ptr %own
  %uniform = load float, ptr %out
  call void @_ZN4falx6detail3cpu13wait_for_teamE(i8 0, i64 0)
  %product = fmul float %varying, %uniform
  store float %product, ptr %own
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
