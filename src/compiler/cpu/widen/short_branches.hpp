// Runs the cheap sides of a branch on data in all lanes. To pass a side by when no lane takes it would need a test,
// which the processor often guesses wrong.
//
//   before:  br i1 %hit, label %near, label %done        after:  %root = call float @llvm.sqrt.f32(float %d)
//   near:    %root = call float @llvm.sqrt.f32(float %d)         %t = select i1 %hit, float %root, float %far
//   done:    %t = phi float [ %root, %near ], [ %far, ... ]
#pragma once

#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/items/function_pool.hpp"

namespace falx::cpu_passes {

/// Takes and leaves `function` in canonical form.
void merge_short_branches(function_pool& pool, Function& function, lane_set lanes);

} // namespace falx::cpu_passes
