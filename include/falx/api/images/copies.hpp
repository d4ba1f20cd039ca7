// The forms of ext_oneapi_copy, which handlers and queues have for bindless images.
#pragma once

#include <falx/core/range.hpp>

#include <cstddef>

namespace sycl::ext::oneapi::experimental {
struct image_descriptor;
struct image_mem_handle;
} // namespace sycl::ext::oneapi::experimental

namespace falx::detail::bindless {

using descriptor = sycl::ext::oneapi::experimental::image_descriptor;
using memory = sycl::ext::oneapi::experimental::image_mem_handle;
/// An offset or an extent in pixels: x, y, z.
using box = sycl::range<3>;

} // namespace falx::detail::bindless

// X((parameters), arguments...) for each form. A pointer without a pitch is to packed pixels.
// clang-format off
#define FALX_DETAIL_IMAGE_COPIES(X) \
  X((const void* from, const bindless::memory& to, const bindless::descriptor& shape), from, to, shape) \
  X((const bindless::memory& from, void* to, const bindless::descriptor& shape), from, to, shape) \
  X((const bindless::memory& from, const bindless::memory& to, const bindless::descriptor& shape), from, to, shape) \
  X((const void* from, void* to, const bindless::descriptor& shape, std::size_t pitch), from, to, shape, pitch) \
  X((const bindless::memory& from, const bindless::descriptor& from_shape, const bindless::memory& to, \
     const bindless::descriptor& to_shape), from, from_shape, to, to_shape) \
  X((const void* from, bindless::box from_offset, bindless::box from_extent, const bindless::memory& to, \
     bindless::box to_offset, const bindless::descriptor& shape, bindless::box extent), \
    from, from_offset, from_extent, to, to_offset, shape, extent) \
  X((const bindless::memory& from, bindless::box from_offset, const bindless::descriptor& shape, void* to, \
     bindless::box to_offset, bindless::box to_extent, bindless::box extent), \
    from, from_offset, shape, to, to_offset, to_extent, extent) \
  X((const bindless::memory& from, bindless::box from_offset, const bindless::descriptor& from_shape, \
     const bindless::memory& to, bindless::box to_offset, const bindless::descriptor& to_shape, bindless::box extent), \
    from, from_offset, from_shape, to, to_offset, to_shape, extent) \
  X((const void* from, bindless::box from_offset, void* to, bindless::box to_offset, const bindless::descriptor& shape, \
     std::size_t pitch, bindless::box host_extent, bindless::box extent), \
    from, from_offset, to, to_offset, shape, pitch, host_extent, extent)
// clang-format on
