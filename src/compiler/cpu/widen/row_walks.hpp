// Unrolls the loops in which each item reads along a row of its own, such as `sum += a[id * n + j] * x[j]`. The loads
// of several rounds then make a record (see records.hpp), where each round would gather.
#pragma once

#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/items/function_pool.hpp"

namespace falx::cpu_passes {

/// Takes and leaves `function` in canonical form.
void unroll_row_walks(function_pool& pool, Function& function, lane_set lanes);

} // namespace falx::cpu_passes
