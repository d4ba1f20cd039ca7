// Rough costs of an item function, for choosing between scalars and vectors. The unit is one simple instruction.
#pragma once

#include "compiler/cpu/analysis/shapes.hpp"

namespace falx::cpu_passes {

struct cost_per_item {
  double scalar = 0;
  double vector = 0;
  double lane_work = 0; ///< the part of `vector` whose code is repeated for each lane
};

cost_per_item estimate_cost(Function& function, const shape_analysis& shapes);

} // namespace falx::cpu_passes
