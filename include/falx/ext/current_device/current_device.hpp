// sycl_ext_oneapi_current_device: a device for each host thread.
#pragma once

#include <falx/api/devices/device.hpp>

#include <optional>

#define SYCL_EXT_ONEAPI_CURRENT_DEVICE 1

namespace falx::detail {
inline constinit thread_local std::optional<sycl::device> current_device;
} // namespace falx::detail

namespace sycl::ext::oneapi::experimental::this_thread {

/// The default device, until the thread sets another.
FALX_DETAIL_INLINE device get_current_device() {
  return falx::detail::current_device ? *falx::detail::current_device : device();
}
inline void set_current_device(const device& chosen) { falx::detail::current_device = chosen; }

} // namespace sycl::ext::oneapi::experimental::this_thread
