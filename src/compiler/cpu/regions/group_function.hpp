// Builds the function that runs a whole work-group, region after region.
//
//   region_0:  for each item: call @region_0(...)
//              br label %region_1
//   region_1:  call @fold(workspace.values)           ; if the barrier before it is a collective
//              inputs = outputs                       ; so no item sees what an earlier one left in this region
//              for each item: call @region_1(...)
//              switch on the region that the items chose
#pragma once

#include "compiler/cpu/regions/regions.hpp"

namespace falx::cpu_passes {

/// Fills `function`, a grid_program::run_items, and adds a remark on each region to `remarks`.
refusal emit_group_function(const kernel& source, function_pool& pool, const group_program& program, Function& function,
                            SmallVectorImpl<std::string>& remarks);

} // namespace falx::cpu_passes
