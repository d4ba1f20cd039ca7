// The barrier of all work-groups of a cooperative launch.
#pragma once

#include <falx/core/config.hpp>

#include <cstdint>

namespace falx::detail::nvptx {

/// For one item of each of `groups` work-groups, of which exactly one `is_first`.
FALX_DETAIL_INLINE void meet_other_groups(std::uint32_t groups, bool is_first) {
  // The driver gives a cooperative launch a counter, 4 bytes into a block whose address is in these registers.
  std::uint32_t high = 0;
  std::uint32_t low = 0;
  asm("mov.u32 %0, %%envreg1;" : "=r"(high));
  asm("mov.u32 %0, %%envreg2;" : "=r"(low));
  const std::uint64_t block = std::uint64_t{high} << 32U | low;
  if (block == 0) __builtin_trap(); // the launch lacks use_root_sync

  // The arrivals add up to the top bit. So the last one flips it, and leaves the rest as it was for the next barrier.
  constexpr std::uint32_t top = 1U << 31U;
  std::uint32_t before = 0;
  asm volatile("atom.add.release.gpu.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(block + 4), "r"(is_first ? top - (groups - 1) : 1U)
               : "memory");
  for (std::uint32_t now = before; ((now ^ before) & top) == 0;)
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(now) : "l"(block + 4) : "memory");
}

} // namespace falx::detail::nvptx
