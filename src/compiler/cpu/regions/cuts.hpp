// Chooses where a kernel is cut into regions: at its barriers, and around the loops that hold some.
//
//   before:  loop:  A; call @falx.group_barrier(0); B; br %more, %loop, %exit
//   after:   loop:  br %cut1
//            cut1:  A; br %cut2
//            cut2:  B; br %more, %loop, %exit
#pragma once

#include "compiler/cpu/items/collectives.hpp"

namespace falx::cpu_passes {

struct cut {
  BasicBlock* resume; ///< its only predecessor ends at the cut
  unsigned collective_index;
};

/// Makes each of the work-group's barriers in `whole` begin a block, and leaves it in canonical form.
refusal place_cuts(function_pool& pool, Function& whole, SmallVectorImpl<cut>& cuts);

} // namespace falx::cpu_passes
