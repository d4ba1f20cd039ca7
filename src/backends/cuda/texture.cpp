// Texture objects over pitched memory.
#include "backends/cuda/gpu.hpp"

#include <falx/core/id.hpp>

#include <algorithm>
#include <bit>

namespace falx::detail::cuda {

/// CUDA_RESOURCE_DESC, of the kind CU_RESOURCE_TYPE_PITCH2D.
struct texture_resource {
  int kind = 3;
  const void* pixels;
  int format;
  unsigned channels;
  std::size_t width;
  std::size_t height;
  std::size_t pitch;
  std::byte unused[96]{};
};

/// CUDA_TEXTURE_DESC
struct texture_sampling {
  int addressing[3];
  int is_linear;
  unsigned flags;
  std::byte unused[84]{};
};

static_assert(sizeof(texture_resource) == 144 && sizeof(texture_sampling) == 104);

namespace {

constexpr unsigned read_as_integer = 1;
constexpr unsigned normalized_coordinates = 2;

// Of every GPU from sm_70 on.
constexpr std::size_t start_alignment = 512;
constexpr std::size_t pitch_alignment = 32;
constexpr int widest = 131072;
constexpr int tallest = 65000;

/// A CUarray_format.
int format_of(sycl::image_channel_type type) {
  using enum sycl::image_channel_type;
  switch (type) {
  case unorm_int8:
  case unsigned_int8: return 0x01;
  case unorm_int16:
  case unsigned_int16: return 0x02;
  case unsigned_int32: return 0x03;
  case snorm_int8:
  case signed_int8: return 0x08;
  case snorm_int16:
  case signed_int16: return 0x09;
  case signed_int32: return 0x0A;
  case fp16: return 0x10;
  default: return 0x20;
  }
}

/// A CUaddress_mode.
int mode_of(sycl::addressing_mode addressing) {
  switch (addressing) {
  case sycl::addressing_mode::repeat: return 0;
  case sycl::addressing_mode::mirrored_repeat: return 2;
  case sycl::addressing_mode::clamp: return 3;
  default: return 1;
  }
}

} // namespace

std::optional<native_handle> gpu::make_texture(const image_record& image) const {
  const auto& [format, extent, pitches] = image.layout;
  // The pitch of a single row is never used.
  const std::size_t pitch = extent[1] == 1 ? ceil_div(pitches[0], pitch_alignment) * pitch_alignment : pitches[0];
  if (std::bit_cast<std::uintptr_t>(image.pixels) % start_alignment != 0 || pitch % pitch_alignment != 0)
    fail(sycl::errc::invalid,
         "create_image: on %s a sampled image must start at a multiple of %zu bytes, with a pitch that is a multiple "
         "of %zu; use pitched_alloc_device",
         name.c_str(), start_alignment, pitch_alignment);
  if (extent[0] > widest || extent[1] > tallest)
    fail(sycl::errc::invalid, "create_image: the sampled image has %d x %d pixels, and %s allows %d x %d; split it",
         extent[0], extent[1], name.c_str(), widest, tallest);

  using sycl::image_channel_type;
  const bool has_integers =
      format.type >= image_channel_type::signed_int8 && format.type <= image_channel_type::unsigned_int32;
  const sycl::image_sampler& sampler = image.samplers[0];
  const texture_resource resource{
      .pixels = image.pixels,
      .format = format_of(format.type),
      .channels = static_cast<unsigned>(4 - std::ranges::count(format.channel, pixel_format::absent)),
      .width = static_cast<std::size_t>(extent[0]),
      .height = static_cast<std::size_t>(extent[1]),
      .pitch = pitch};
  const texture_sampling sampling{
      {mode_of(sampler.addressing), mode_of(image.samplers[1].addressing), mode_of(sycl::addressing_mode::none)},
      sampler.filtering == sycl::filtering_mode::linear && !has_integers ? 1 : 0,
      (has_integers ? read_as_integer : 0) |
          (sampler.coordinate == sycl::coordinate_normalization_mode::normalized ? normalized_coordinates : 0)};
  activate();
  std::uint64_t texture = 0;
  check(driver.texture_create(&texture, &resource, &sampling, nullptr), "making a texture");
  return texture;
}

void gpu::destroy_texture(native_handle texture) const {
  activate();
  check(driver.texture_destroy(texture), "destroying a texture");
}

} // namespace falx::detail::cuda
