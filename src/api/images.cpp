// The formats and layouts of images.
#include <falx/api/images/image_access.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <string_view>

namespace falx::detail {
namespace {

using channel_type = sycl::image_channel_type;

/// The channels of a pixel, in the order of memory. `i` stands for all four, `l` for the three colours, `x` for none.
std::string_view channels_of(sycl::image_channel_order order) {
  constexpr std::array<std::string_view, 14> spellings{"a",    "r",    "r",    "rg",   "rg", "ra", "rgb",
                                                       "rgbx", "rgba", "argb", "bgra", "i",  "l",  "abgr"};
  return spellings.at(static_cast<std::size_t>(order));
}

bool is_packed(channel_type type) {
  return type >= channel_type::unorm_short_565 && type <= channel_type::unorm_int_101010;
}

/// Of a channel, or of the whole pixel if it is packed.
std::size_t word_bytes(channel_type type) {
  constexpr std::array<std::size_t, 15> sizes{1, 2, 1, 2, 2, 2, 4, 1, 2, 4, 1, 2, 4, 2, 4};
  return sizes.at(static_cast<std::size_t>(type));
}

} // namespace

pixel_format pixel_format_of(sycl::image_channel_order order, channel_type type) {
  using enum sycl::image_channel_order;
  if (is_packed(type) && order != rgb && order != rgbx)
    fail(sycl::errc::invalid, "image: a packed channel type needs image_channel_order::rgb or rgbx");
  const std::string_view channels = channels_of(order);
  pixel_format format{type,
                      static_cast<std::uint8_t>(word_bytes(type) * (is_packed(type) ? 1 : channels.size())),
                      {},
                      order == r || order == rg || order == rgb || order == luminance};
  std::ranges::transform(std::array{"ril", "gil", "bil", "ai"}, format.channel, [&](const char* letters) {
    const std::size_t place = channels.find_first_of(letters);
    return place != std::string_view::npos ? static_cast<std::uint8_t>(place) : pixel_format::absent;
  });
  return format;
}

// Three of the names have b before g. The specification means no other order by that.
pixel_format pixel_format_of(sycl::image_format format) {
  using enum sycl::image_channel_type;
  constexpr std::array types{unorm_int8,     unorm_int16,    signed_int8, signed_int16, signed_int32, unsigned_int8,
                             unsigned_int16, unsigned_int32, fp16,        fp32,         unorm_int8};
  const bool blue_first = format == sycl::image_format::b8g8r8a8_unorm;
  return pixel_format_of(blue_first ? sycl::image_channel_order::bgra : sycl::image_channel_order::rgba,
                         types.at(static_cast<std::size_t>(format)));
}

image_layout make_image_layout(pixel_format format, std::span<const std::size_t> extent,
                               std::span<const std::size_t> pitch) {
  constexpr std::size_t longest = INT_MAX / 2;
  image_layout layout{format, {1, 1, 1}, {}};
  std::size_t step = format.bytes;
  for (std::size_t d = 0; d < 3; ++d) {
    const std::size_t length = d < extent.size() ? extent[d] : 1;
    if (length == 0 || length > longest || __builtin_mul_overflow(step, length, &step))
      fail(sycl::errc::invalid,
           "image: the extent in dimension %zu is %zu; give 1 to %zu, and a size that fits in memory", d, length,
           longest);
    layout.extent[d] = static_cast<int>(length);
    if (d + 1 < extent.size() && pitch[d] != 0) {
      if (pitch[d] < step || pitch[d] % word_bytes(format.type) != 0)
        fail(sycl::errc::invalid, "image: pitch %zu is %zu bytes; it must be at least %zu, and a multiple of %zu", d,
             pitch[d], step, word_bytes(format.type));
      step = pitch[d];
    }
    if (d < 2) layout.pitch[d] = step;
  }
  return layout;
}

void check_colour_type(const pixel_format& format, bool integers) {
  const bool stores_integers = format.type >= channel_type::signed_int8 && format.type <= channel_type::unsigned_int32;
  if (stores_integers != integers)
    fail(sycl::errc::invalid, "image accessor: the image has %s channels, so its colours must be %s",
         stores_integers ? "integer" : "normalized or floating-point",
         stores_integers ? "int4 or uint4" : "float4 or half4");
}

} // namespace falx::detail
