// Lets one work-group of the hardware run several of the user's in turn.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/work_item.hpp>

namespace falx::detail::target {

/// Makes work_item::current_position() report `there`, a place in another grid with the same local range. The CPU
/// has no need: it runs each of the user's work-groups as one of its own.
template <int Dimensions> FALX_DETAIL_INLINE void stand_in_for([[maybe_unused]] const position<Dimensions>& there) {
#if FALX_DETAIL_OFFLOAD_PASS
  work_item::stand_in_for(there);
#endif
}

} // namespace falx::detail::target
