// What a kernel may assume of the progress of other work-groups.
#pragma once

#include <falx/core/config.hpp>

#if FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/builtins.hpp>
#endif

namespace falx::detail::target {

/// Whether a work-item may wait for a work-group that has started. The host asks device::groups_progress_independently.
inline constexpr bool groups_progress_independently = !FALX_DETAIL_SPIRV_PASS;

/// Where it may not, a kernel runs in rounds, each a launch. The whole work-group calls this to end its part in one.
[[noreturn]] FALX_DETAIL_INLINE void end_round() {
#if FALX_DETAIL_SPIRV_PASS
  __falx_exit();
#else
  __builtin_unreachable();
#endif
}

/// The condition of a loop that tries to take a lock. Lanes that run in step all stay until the last has had its turn:
/// a compiler would else move the work under the lock behind the loop, where its holder waits for the other lanes.
FALX_DETAIL_INLINE bool stays_for_lock(bool needs_it) {
#if FALX_DETAIL_SPIRV_PASS
  return __spirv_GroupNonUniformBallot(spirv::sub_group_scope, needs_it).x != 0;
#else
  return needs_it;
#endif
}

} // namespace falx::detail::target
