// Marks the loop in which a GPU thread runs several items of a range kernel.
#pragma once

#include <falx/core/config.hpp>

#include <cstddef>

#if FALX_DETAIL_GPU_PASS
extern "C" void __falx_lockstep(std::size_t item, std::size_t end, std::size_t stride);
#endif

namespace falx::detail {

/// How many items falx++ interleaves.
inline constexpr unsigned lockstep_items = 4;

/// Stands first in a loop of `item` up to `end` in steps of `stride`, whose rounds may run in any order, or together.
FALX_DETAIL_INLINE void allow_lockstep([[maybe_unused]] std::size_t item, [[maybe_unused]] std::size_t end,
                                       [[maybe_unused]] std::size_t stride) {
#if FALX_DETAIL_GPU_PASS
  __falx_lockstep(item, end, stride);
#endif
}

} // namespace falx::detail
