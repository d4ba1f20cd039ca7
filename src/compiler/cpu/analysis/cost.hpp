// Rough costs of an item function, for choosing between scalars and vectors. The unit is one simple instruction.
#pragma once

#include "compiler/cpu/analysis/prices.hpp"
#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/items/function_pool.hpp"

namespace falx::cpu_passes {

struct cost_per_item {
  double scalar = 0;
  double vector = 0;
  double lane_work = 0; ///< the part of `vector` whose code is repeated for each lane
};

cost_per_item estimate_cost(Function& function, const shape_analysis& shapes, function_pool& pool);

/// The most cycles that an item spends in operations on floats that each wait for the one before.
double longest_float_chain(const shape_analysis& shapes, const TargetTransformInfo& target);

/// Whether the weights of the branches say that `block` hardly ever runs.
bool is_rare(const BasicBlock& block);

} // namespace falx::cpu_passes
