// sycl_ext_oneapi_clock: a kernel reads a counter that rises with time.
#pragma once

#include <falx/target/clock.hpp>

#include <cstdint>

#define SYCL_EXT_ONEAPI_CLOCK 1

namespace sycl::ext::oneapi::experimental {

/// The work-items that read the same counter.
enum class clock_scope { sub_group, work_group, device };

template <clock_scope Scope> std::uint64_t clock() {
  return Scope == clock_scope::device ? falx::detail::target::device_clock() : falx::detail::target::work_group_clock();
}

} // namespace sycl::ext::oneapi::experimental
