// Keeps work that only the CPU runs out of a pass that makes GPU code, which would spend time on it and emit nothing.
#pragma once

#include <falx/core/config.hpp>

namespace falx::detail::target {

/// `work(arguments...)`. The body of a generic lambda is compiled only in the pass that makes code for the CPU.
template <class Result, class Work, class... Arguments>
Result host_work([[maybe_unused]] const Work& work, [[maybe_unused]] const Arguments&... arguments) {
#if FALX_DETAIL_OFFLOAD_PASS
  __builtin_unreachable();
#else
  return work(arguments...);
#endif
}

} // namespace falx::detail::target
