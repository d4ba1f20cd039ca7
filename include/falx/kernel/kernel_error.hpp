// falx::kernel_error, and code for one side only.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/failure.hpp>

#include <concepts>
#include <utility>

namespace falx {

/// In a kernel: ends the calling work-item, and gives the queue's handler an errc::kernel with `text`, the source line
/// and the work-item. Other items may or may not run, and the queue stays usable. Elsewhere: throws that error.
[[noreturn]] FALX_DETAIL_INLINE void kernel_error(const char* text, const char* file = __builtin_FILE(),
                                                  unsigned line = __builtin_LINE()) {
  detail::target::failure::fail(text, file, line);
}

/// Calls `function` if the caller is part of a kernel, on any device.
template <std::invocable Function> FALX_DETAIL_INLINE void if_target_device(Function&& function) {
  if (detail::target::failure::is_in_kernel()) std::forward<Function>(function)();
}

/// Calls `function` if the caller is not part of a kernel. It is never compiled for a GPU.
template <std::invocable Function> FALX_DETAIL_INLINE void if_target_host([[maybe_unused]] Function&& function) {
  if constexpr (detail::target::reaches_host) {
    if (!detail::target::failure::is_in_kernel()) std::forward<Function>(function)();
  }
}

} // namespace falx
