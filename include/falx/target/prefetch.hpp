// A hint that the caller will soon read a line of global memory.
#pragma once

#include <falx/core/config.hpp>

#include <cstddef>

namespace falx::detail::target {

inline constexpr std::size_t prefetch_line_bytes = FALX_DETAIL_GPU_PASS ? 128 : 64;

/// `Level` 1 is the cache nearest to the work-item. `Reused` is false for data that is read once.
template <int Level, bool Reused> FALX_DETAIL_INLINE void prefetch(const void* address) {
#if FALX_DETAIL_GPU_PASS
  if constexpr (Level == 1)
    asm volatile("prefetch.L1 [%0];" ::"l"(address));
  else
    asm volatile("prefetch.L2 [%0];" ::"l"(address));
#elif FALX_DETAIL_SPIRV_PASS
  static_cast<void>(address); // OpenCL prefetches only through a pointer that is known to be global
#else
  constexpr int locality = Level < 3 ? 4 - Level : 1;
  __builtin_prefetch(address, 0, Reused ? locality : 0);
#endif
}

} // namespace falx::detail::target
