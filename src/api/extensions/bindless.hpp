// The memory of bindless images.
#pragma once

#include <falx/ext/bindless_images/objects.hpp>

namespace falx::detail::bindless {

/// Pixels in any kind of memory.
struct pixel_block {
  std::byte* pixels;
  image_layout layout;
};

/// A `pitch` of 0 is that of packed rows.
image_layout layout_of(const descriptor& shape, std::size_t pitch = 0);

/// Throws errc::invalid, naming `call`, unless `handle` is live and was made for such an image.
pixel_block find_pixels(const char* call, const memory& handle, const descriptor& shape);

} // namespace falx::detail::bindless
