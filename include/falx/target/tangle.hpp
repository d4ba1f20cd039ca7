// The lanes that came to a call by the same control flow. src/passes/tangle rewrites the code that leads here.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/exception.hpp>
#include <falx/target/failure.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/lanes.hpp>

#include <cstdint>

/// The pass replaces a call with the tangle's mask, or with `refuse()` if it has not followed the caller from a kernel.
extern "C" falx::detail::lane_mask::word __falx_tangle(
    falx::detail::lane_mask::word (*take_turn)(falx::detail::lane_mask::word&, std::uint32_t, std::uint32_t) noexcept,
    falx::detail::lane_mask::word (*refuse)());

namespace falx::detail::target {

/// `inside` holds the lanes that entered a function together and have not left it. Each of them calls this at its next
/// numbered `stop`, a number of `bits` bits. Those at the lowest stop go on and get their mask; the others wait for
/// them to catch up. Stop 0 is the way out of the function.
inline lane_mask::word take_turn(lane_mask::word& inside, std::uint32_t stop, std::uint32_t bits) noexcept {
  for (;;) {
    std::uint32_t lowest_stop = 0;
    lane_mask::word lanes_there = inside;
    for (std::uint32_t bit = 1U << (bits - 1); bit != 0; bit /= 2) {
      const lane_mask::word lower = lanes::ballot(lane_team{lane_mask(inside)}, (stop & bit) == 0).bits() & lanes_there;
      if (lower != 0)
        lanes_there = lower;
      else
        lowest_stop |= bit;
    }
    if (lowest_stop == stop) return lanes_there;
    if (lowest_stop == 0) inside &= ~lanes_there;
  }
}

[[noreturn]] inline void refuse_tangle(const char* reason) {
#if FALX_DETAIL_OFFLOAD_PASS
  failure::fail(reason, nullptr, 0);
#else
  fail(sycl::errc::kernel_not_supported, "%s", reason);
#endif
}

inline lane_mask::word refuse_tangle_of_other_file() {
  refuse_tangle("entangle was called in another file than its kernel; define the function that calls it in a header");
}

/// May also hold lanes that the sub-group lacks.
FALX_DETAIL_INLINE lane_mask tangle_mask() {
#if FALX_DETAIL_SPIRV_PASS
  // Lanes take turns by waiting for each other, which those of an OpenCL device cannot.
  __falx_needs_aspect(sycl::aspect::ext_oneapi_tangle);
  return lane_mask::all();
#elif defined(FALX_DETAIL_PASS_TANGLE)
  return lane_mask(__falx_tangle(&take_turn, &refuse_tangle_of_other_file));
#else
  refuse_tangle(
      "entangle: this file was built without aspect::ext_oneapi_tangle; build it with falx++ and clang 22, or use "
      "binary_partition");
#endif
}

} // namespace falx::detail::target
