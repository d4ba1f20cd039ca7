; A loop with a uniform count stays a loop, around vectors of items; its math comes from libmvec, if that has it.
; CHECK: inner_loop: 1 loop (32 lanes)
; CHECK: phi <32 x float>
; VECTOR-TAN-COUNT-4: call <8 x float> @_ZGVdN8v_tanf
; SCALAR-TAN-COUNT-32: call float @tanf

target triple = "x86_64-pc-linux-gnu"
@signature = constant [19 x i8] c"Name = inner_loop]\00"

define internal void @item(ptr dereferenceable(8) %body, i64 %x, i64 %y, i64 %z, ptr %in, ptr %out) #0 {
entry:
  %data = load ptr, ptr %body
  %own = getelementptr float, ptr %data, i64 %x
  %first = load float, ptr %own
  br label %again
again:
  %round = phi i64 [ 0, %entry ], [ %next_round, %again ]
  %value = phi float [ %first, %entry ], [ %tangent, %again ]
  %tangent = call float @llvm.tan.f32(float %value)
  %next_round = add i64 %round, 1
  %repeats = icmp ult i64 %next_round, %y
  br i1 %repeats, label %again, label %done
done:
  store float %tangent, ptr %own
  ret void
}

define ptr @launch() {
  %chosen = call ptr @__falx_cpu_compile(ptr @item, ptr @loop, ptr @signature, i32 0, i32 0, i32 32)
  ret ptr %chosen
}

declare void @loop(ptr %body, i64 %begin, i64 %end, i64 %y, i64 %z)
declare ptr @__falx_cpu_compile(ptr, ptr, ptr, i32, i32, i32)
attributes #0 = { "falx-libmvec" "target-features"="+sse2,+avx2,+fma" }
