// The language of ONEAPI_DEVICE_SELECTOR.
#pragma once

#include <falx/runtime/device.hpp>

#include <string_view>

namespace falx::detail {

/// Whether `selector`, such as "*:gpu;native_cpu:*" or "!*:0,1", leaves `candidate` visible. Throws if it is malformed.
bool passes_filter(std::string_view selector, const device& candidate);

} // namespace falx::detail
