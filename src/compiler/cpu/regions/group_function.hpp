// Builds the function that runs a whole work-group, region after region.
#pragma once

#include "compiler/cpu/regions/regions.hpp"

namespace falx::cpu_passes {

/// Fills `function`, a grid_program::run_items, and adds a remark on each region to `remarks`.
refusal emit_group_function(const kernel& source, workshop& shop, const group_program& program, Function& function,
                            SmallVectorImpl<std::string>& remarks);

} // namespace falx::cpu_passes
