; A function of another file may hold a barrier, so the kernel keeps its own loop.
; CHECK: unknown_call: a plain loop, with fibers at barriers: it calls elsewhere
; CHECK: ret ptr @loop

target triple = "x86_64-pc-linux-gnu"
@signature = constant [21 x i8] c"Name = unknown_call]\00"

define internal void @item(ptr dereferenceable(8) %body, i64 range(i64 0, 1024) %x, i64 %y, i64 %z, ptr %in, ptr %out) #0 {
entry:
  call void @elsewhere(i64 %x)
  ret void
}

define ptr @launch() {
  %chosen = call ptr @__falx_cpu_compile(ptr @item, ptr @loop, ptr @signature, i32 1, i32 0, i32 32)
  ret ptr %chosen
}

declare void @loop(ptr %body, ptr %uninitialized, ptr %zeroed)
declare ptr @__falx_cpu_compile(ptr, ptr, ptr, i32, i32, i32)
declare void @elsewhere(i64)
attributes #0 = { "target-features"="+sse2,+avx2,+fma" }
