// ext_oneapi_copy. An image lies in pitched memory, so each form is a copy of a box.
#include "api/extensions/bindless.hpp"

#include <falx/api/internals.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>

namespace falx::detail::bindless {
namespace {

constexpr const char* call = "ext_oneapi_copy";

box origin() { return {0, 0, 0}; }
box extent_of(const descriptor& shape) { return {shape.width, shape.height, shape.depth}; }

pixel_block with_pitch(const void* pixels, const descriptor& shape, std::size_t pitch) {
  // NOLINTNEXTLINE(*-const-cast): nothing writes to the source
  return {static_cast<std::byte*>(const_cast<void*>(pixels)), layout_of(shape, shape.height == 0 ? 0 : pitch)};
}

pixel_block packed(const void* pixels, const descriptor& like, box extent) {
  return with_pitch(pixels, {extent, like.num_channels, like.channel_type}, 0);
}

std::byte* corner_of(const char* side, const pixel_block& block, box offset, box extent) {
  for (int d = 0; d < 3; ++d)
    if (const auto length = static_cast<std::size_t>(block.layout.extent[d]);
        extent[d] > length || offset[d] > length - extent[d])
      fail(sycl::errc::invalid,
           "%s: in dimension %d, %zu pixels from %zu on are not within the %zu of the %s; copy fewer", call, d,
           extent[d], offset[d], length, side);
  return block.pixels + (offset[0] * block.layout.format.bytes) + (offset[1] * block.layout.pitch[0]) +
         (offset[2] * block.layout.pitch[1]);
}

copy_action copy_box(const pixel_block& from, box from_offset, const pixel_block& to, box to_offset, box extent) {
  if (from.layout.format.bytes != to.layout.format.bytes)
    fail(sycl::errc::invalid, "%s: the images have pixels of %d and %d bytes; convert them in a kernel", call,
         from.layout.format.bytes, to.layout.format.bytes);
  for (int d = 1; d < 3; ++d) extent[d] = std::max<std::size_t>(extent[d], 1);
  return {corner_of("destination", to, to_offset, extent),
          corner_of("source", from, from_offset, extent),
          extent[0] * from.layout.format.bytes,
          extent[1],
          extent[2],
          {to.layout.pitch[0], to.layout.pitch[1]},
          {from.layout.pitch[0], from.layout.pitch[1]}};
}

bool is_on_device(const void* pixels) {
  const std::optional<allocation> found = find_allocation(pixels);
  return found && found->kind != sycl::usm::alloc::host;
}

// The forms with offsets.

copy_action copy_of(const void* from, box from_offset, box from_extent, const memory& to, box to_offset,
                    const descriptor& shape, box extent) {
  return copy_box(packed(from, shape, from_extent), from_offset, find_pixels(call, to, shape), to_offset, extent);
}
copy_action copy_of(const memory& from, box from_offset, const descriptor& shape, void* to, box to_offset,
                    box to_extent, box extent) {
  return copy_box(find_pixels(call, from, shape), from_offset, packed(to, shape, to_extent), to_offset, extent);
}
copy_action copy_of(const memory& from, box from_offset, const descriptor& from_shape, const memory& to, box to_offset,
                    const descriptor& to_shape, box extent) {
  return copy_box(find_pixels(call, from, from_shape), from_offset, find_pixels(call, to, to_shape), to_offset, extent);
}
copy_action copy_of(const void* from, box from_offset, void* to, box to_offset, const descriptor& shape,
                    std::size_t pitch, box host_extent, box extent) {
  if (!is_on_device(from) && !is_on_device(to))
    fail(sycl::errc::invalid,
         "%s: neither pointer is to device or shared memory, so neither has the pitch; use ext_oneapi_memcpy2d", call);
  const auto side = [&](const void* pixels) {
    return is_on_device(pixels) ? with_pitch(pixels, shape, pitch) : packed(pixels, shape, host_extent);
  };
  return copy_box(side(from), from_offset, side(to), to_offset, extent);
}

// The forms for a whole image.

copy_action copy_of(const void* from, const memory& to, const descriptor& shape) {
  return copy_of(from, origin(), extent_of(shape), to, origin(), shape, extent_of(shape));
}
copy_action copy_of(const memory& from, void* to, const descriptor& shape) {
  return copy_of(from, origin(), shape, to, origin(), extent_of(shape), extent_of(shape));
}
copy_action copy_of(const memory& from, const descriptor& from_shape, const memory& to, const descriptor& to_shape) {
  return copy_of(from, origin(), from_shape, to, origin(), to_shape, extent_of(from_shape));
}
copy_action copy_of(const memory& from, const memory& to, const descriptor& shape) {
  return copy_of(from, shape, to, shape);
}
copy_action copy_of(const void* from, void* to, const descriptor& shape, std::size_t pitch) {
  return copy_of(from, origin(), to, origin(), shape, pitch, extent_of(shape), extent_of(shape));
}

} // namespace
} // namespace falx::detail::bindless

namespace falx::detail {

#define DEFINE_COPY(PARAMETERS, ...)                                                                                   \
  void handler_extensions::ext_oneapi_copy PARAMETERS { self().set_action(bindless::copy_of(__VA_ARGS__)); }           \
  sycl::event queue_extensions::ext_oneapi_copy(FALX_DETAIL_UNWRAP PARAMETERS, event_list after) {                     \
    return self().submit([&](sycl::handler& commands) {                                                                \
      commands.depends_on(after);                                                                                      \
      commands.ext_oneapi_copy(__VA_ARGS__);                                                                           \
    });                                                                                                                \
  }
FALX_DETAIL_IMAGE_COPIES(DEFINE_COPY)

} // namespace falx::detail
