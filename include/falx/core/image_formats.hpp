// How the pixels of an image are stored and sampled.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sycl {

// clang-format off
enum class image_format {
  r8g8b8a8_unorm, r16g16b16a16_unorm,
  r8g8b8a8_sint, r16g16b16a16_sint, r32b32g32a32_sint,
  r8g8b8a8_uint, r16g16b16a16_uint, r32b32g32a32_uint,
  r16b16g16a16_sfloat, r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};

// SYCL 1.2.1 gives a format as these two.
enum class image_channel_order { a, r, rx, rg, rgx, ra, rgb, rgbx, rgba, argb, bgra, intensity, luminance, abgr };
enum class image_channel_type {
  snorm_int8, snorm_int16, unorm_int8, unorm_int16,
  unorm_short_565, unorm_short_555, unorm_int_101010,
  signed_int8, signed_int16, signed_int32, unsigned_int8, unsigned_int16, unsigned_int32,
  fp16, fp32
};
// clang-format on

enum class addressing_mode { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode { nearest, linear };
enum class coordinate_normalization_mode { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

} // namespace sycl

namespace falx::detail {

struct pixel_format {
  static constexpr std::uint8_t absent = 0xFF;

  sycl::image_channel_type type;
  std::uint8_t bytes;
  std::uint8_t channel[4]; ///< the place in the pixel of red, green, blue and alpha, or `absent`
  bool has_opaque_border;  ///< whether alpha is 1 outside the image
};

/// The first coordinate varies fastest. A missing dimension has the extent 1.
struct image_layout {
  pixel_format format;
  int extent[3];
  std::size_t pitch[2]; ///< the bytes from one row to the next, and from one slice to the next

  std::size_t pixels() const { return static_cast<std::size_t>(extent[0]) * extent[1] * extent[2]; }
  std::size_t bytes() const { return pitch[1] * extent[2]; }
};

/// All that software needs to read or write a bindless image.
struct image_record {
  std::byte* pixels;
  image_layout layout;
  sycl::image_sampler samplers[3]; ///< for each dimension; they differ only in their addressing
};

} // namespace falx::detail
