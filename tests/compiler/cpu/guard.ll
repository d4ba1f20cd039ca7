; A bound on the local id becomes the bound of the loop, and needs no mask.
; CHECK: guard: 1 loop (16 lanes, within bounds)
; CHECK-NOT: masked
; CHECK: store <16 x i32>
; CHECK-NOT: masked

target triple = "x86_64-pc-linux-gnu"
@signature = constant [14 x i8] c"Name = guard]\00"

define internal void @item(ptr dereferenceable(8) %body, i64 range(i64 0, 1024) %x, i64 %y, i64 %z, ptr %in, ptr %out) #0 {
entry:
  %half = load i64, ptr %body
  %is_low = icmp ult i64 %x, %half
  br i1 %is_low, label %busy, label %done
busy:
  %own = getelementptr i32, ptr %out, i64 %x
  store i32 7, ptr %own
  br label %done
done:
  ret void
}

define ptr @launch() {
  %chosen = call ptr @__falx_cpu_compile(ptr @item, ptr @loop, ptr @signature, i32 1, i32 0, i32 32)
  ret ptr %chosen
}

declare void @loop(ptr %body, ptr %uninitialized, ptr %zeroed)
declare ptr @__falx_cpu_compile(ptr, ptr, ptr, i32, i32, i32)
attributes #0 = { "target-features"="+sse2,+avx2,+fma" }
