#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/failure.hpp>

namespace falx::detail::cpu {

#if FALX_DETAIL_CHECKED
inline const bool checks_are_enabled = enable_checks();
#endif

struct failure {
  FALX_DETAIL_INLINE static bool is_in_kernel() { return is_in_cpu_kernel(); }
  [[noreturn]] FALX_DETAIL_INLINE static void fail(const char* text, const char* file, unsigned line) {
    fail_on_host(text, file, line);
  }
  /// No work-group of the CPU waits for another.
  FALX_DETAIL_INLINE static void leave_if_failed() {}
};

} // namespace falx::detail::cpu
