// Which aspects a device has, as this file sees them.
#pragma once

#include <falx/core/aspect.hpp>
#include <falx/core/config.hpp>
#include <falx/runtime/device.hpp>

#include <type_traits>

namespace falx::detail {

/// Whether the kernels of this file can use tangles.
#ifdef FALX_DETAIL_PASS_TANGLE
constexpr bool file_has_tangles = true;
#else
constexpr bool file_has_tangles = false;
#endif

/// Those of all devices that this file has code for.
constexpr aspect_set certain_aspects = contains(file_formats, image_format::spirv) ? portable_aspects : common_aspects;

/// Tangles need a compiler pass as well as the device.
inline bool has_aspect(const device& subject, sycl::aspect wanted, bool tangles) {
  return subject.aspects.has(wanted) && (tangles || wanted != sycl::aspect::ext_oneapi_tangle);
}

} // namespace falx::detail

namespace sycl {

template <aspect Aspect>
struct any_device_has
    : std::bool_constant<(falx::detail::common_aspects | falx::detail::optional_aspects).has(Aspect)> {};
template <aspect Aspect> struct all_devices_have : std::bool_constant<falx::detail::certain_aspects.has(Aspect)> {};

template <aspect Aspect> inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect> inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl
