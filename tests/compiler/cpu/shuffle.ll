; An exchange between fixed lanes of a sub-group is one shuffle.
; CHECK: shuffle: 1 loop (32 lanes, by sub-group)
; CHECK: shufflevector <32 x i32> {{.*}} <i32 1, i32 0, i32 3, i32 2,

target triple = "x86_64-pc-linux-gnu"
@signature = constant [16 x i8] c"Name = shuffle]\00"

define internal void @item(ptr dereferenceable(8) %body, i64 range(i64 0, 1024) %x, i64 %y, i64 %z, ptr %in, ptr %out) #0 {
entry:
  %value = alloca i32
  %fold = alloca i8
  %own = getelementptr i32, ptr %in, i64 %x
  %mine = load i32, ptr %own
  store i32 %mine, ptr %value
  %id = trunc i64 %x to i32
  %lane = and i32 %id, 31
  %neighbour = xor i32 %lane, 1
  call void @_ZN4falx6detail3cpu16exchange_in_teamE(i8 1, i64 0, ptr %value, i64 4, i64 4, ptr @no_fold, ptr %fold,
                                                    i32 %neighbour)
  %theirs = load i32, ptr %value
  store i32 %theirs, ptr %own
  ret void
}

define void @no_fold(ptr %fold, ptr %values, i32 %count) {
  ret void
}

define ptr @launch() {
  %chosen = call ptr @__falx_cpu_compile(ptr @item, ptr @loop, ptr @signature, i32 1, i32 0, i32 32)
  ret ptr %chosen
}

declare void @loop(ptr %body, ptr %uninitialized, ptr %zeroed)
declare ptr @__falx_cpu_compile(ptr, ptr, ptr, i32, i32, i32)
declare void @_ZN4falx6detail3cpu16exchange_in_teamE(i8, i64, ptr, i64, i64, ptr, ptr, i32) convergent
attributes #0 = { "target-features"="+sse2,+avx2,+fma" }
