// Chooses where a kernel is cut into regions.
#pragma once

#include "compiler/cpu/items/collectives.hpp"

namespace falx::cpu_passes {

struct cut {
  BasicBlock* resume; ///< its only predecessor ends at the cut
  unsigned meeting;
};

/// Replaces the work-group's meetings in `whole` with edges between blocks, and leaves it in canonical form.
refusal place_cuts(workshop& shop, Function& whole, SmallVectorImpl<cut>& cuts);

} // namespace falx::cpu_passes
