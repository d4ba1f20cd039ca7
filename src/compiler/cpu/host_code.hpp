// Keeps the floating-point liberties of kernels out of host code, which shares their file and its flags.
//
//   before, anywhere:   %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
//                       %s = call float @llvm.sin.f32(float %r)
//   after, on the host: %p = fmul float %a, %b
//                       %r = fadd float %p, %c
//   after, in a kernel: %s = call float @llvm.sin.f32(float %r) "vector-function-abi-variant"="..._ZGVdN8v_sinf..."
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

// falx++ puts these attributes on every function, unless the user's flags settle the matter.
inline constexpr StringLiteral only_kernels_fuse = "falx-fuse-in-kernels-only";
inline constexpr StringLiteral kernels_use_libmvec = "falx-libmvec";

/// Whether libfalx enters kernels or the loops of algorithms through this function.
bool is_cpu_entry(const Function& function);

void separate_floating_point_rules(Module& module);

} // namespace falx::cpu_passes
