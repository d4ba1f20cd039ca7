// sycl_ext_oneapi_bindless_images on the host: image memory, and the handles that kernels take.
#pragma once

#include <falx/api/queue.hpp>
#include <falx/core/image_formats.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace sycl::ext::oneapi::experimental {

/// Only standard images can be made.
enum class image_type { standard, mipmap, array, cubemap, gather };

/// An extent of 0 is a dimension that the image lacks.
struct image_descriptor {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t depth = 0;
  unsigned num_channels = 4;
  image_channel_type channel_type = image_channel_type::fp32;
  image_type type = image_type::standard;
  unsigned num_levels = 1;
  unsigned array_size = 1;

  image_descriptor() = default;
  image_descriptor(range<3> extent, unsigned channels, image_channel_type channel,
                   image_type kind = image_type::standard, unsigned levels = 1, unsigned layers = 1)
      : width(extent[0]), height(extent[1]), depth(extent[2]), num_channels(channels), channel_type(channel),
        type(kind), num_levels(levels), array_size(layers) {
    verify();
  }
  image_descriptor(range<2> extent, unsigned channels, image_channel_type channel,
                   image_type kind = image_type::standard, unsigned levels = 1, unsigned layers = 1)
      : image_descriptor(range<3>(extent[0], extent[1], 0), channels, channel, kind, levels, layers) {}
  image_descriptor(range<1> extent, unsigned channels, image_channel_type channel,
                   image_type kind = image_type::standard, unsigned levels = 1, unsigned layers = 1)
      : image_descriptor(range<3>(extent[0], 0, 0), channels, channel, kind, levels, layers) {}

  /// Throws errc::invalid, or errc::feature_not_supported for an image that is not standard.
  void verify() const;
};

struct bindless_image_sampler {
  addressing_mode addressing[3]{addressing_mode::none, addressing_mode::none, addressing_mode::none};
  coordinate_normalization_mode coordinate = coordinate_normalization_mode::unnormalized;
  filtering_mode filtering = filtering_mode::nearest;

  bindless_image_sampler() = default;
  bindless_image_sampler(const addressing_mode by_dimension[3], coordinate_normalization_mode coordinates,
                         filtering_mode filter)
      : addressing{by_dimension[0], by_dimension[1], by_dimension[2]}, coordinate(coordinates), filtering(filter) {}
  bindless_image_sampler(addressing_mode all, coordinate_normalization_mode coordinates, filtering_mode filter)
      : addressing{all, all, all}, coordinate(coordinates), filtering(filter) {}
};

struct image_mem_handle {
  using raw_handle_type = std::uintptr_t;
  raw_handle_type raw_handle;
};

/// The address of an image_record in the device's memory.
struct unsampled_image_handle {
  using raw_image_handle_type = std::uint64_t;
  unsampled_image_handle(raw_image_handle_type raw = 0) : raw_handle(raw) {}
  raw_image_handle_type raw_handle;
};

/// The same, or a texture: see target::has_texture_units.
struct sampled_image_handle {
  using raw_image_handle_type = std::uint64_t;
  sampled_image_handle(raw_image_handle_type raw = 0) : raw_handle(raw) {}
  raw_image_handle_type raw_handle;
};

/// Image memory that is freed with its last copy.
class image_mem : public falx::detail::with_identity<image_mem> {
public:
  image_mem() = default;
  image_mem(const image_descriptor& shape, const device& where, const context& owner);
  image_mem(const image_descriptor& shape, const queue& where)
      : image_mem(shape, where.get_device(), where.get_context()) {}

  image_mem_handle get_handle() const;
  const image_descriptor& get_descriptor() const;
  device get_device() const;
  context get_context() const;

  range<3> get_range() const { return {get_descriptor().width, get_descriptor().height, get_descriptor().depth}; }
  image_channel_type get_channel_type() const { return get_descriptor().channel_type; }
  unsigned get_num_channels() const { return get_descriptor().num_channels; }
  image_type get_type() const { return get_descriptor().type; }

private:
  struct state;

  friend with_identity;
  const void* identity() const noexcept { return m_state.get(); }
  /// Throws errc::invalid for a default-constructed object.
  const state& checked_state() const;

  std::shared_ptr<const state> m_state;
};

// Each function ends with a device and a context, or with a queue that has them.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type, a name and a parameter list
#define FALX_DETAIL_IMAGE_FUNCTION(RESULT, NAME, PARAMETERS, ...)                                                      \
  RESULT NAME(FALX_DETAIL_UNWRAP PARAMETERS, const device& where, const context& owner);                               \
  inline RESULT NAME(FALX_DETAIL_UNWRAP PARAMETERS, const queue& where) {                                              \
    return NAME(__VA_ARGS__, where.get_device(), where.get_context());                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

FALX_DETAIL_IMAGE_FUNCTION(image_mem_handle, alloc_image_mem, (const image_descriptor& shape), shape)
FALX_DETAIL_IMAGE_FUNCTION(void, free_image_mem, (image_mem_handle pixels, image_type type), pixels, type)
FALX_DETAIL_IMAGE_FUNCTION(range<3>, get_image_range, (image_mem_handle pixels), pixels)
FALX_DETAIL_IMAGE_FUNCTION(image_channel_type, get_image_channel_type, (image_mem_handle pixels), pixels)
FALX_DETAIL_IMAGE_FUNCTION(unsigned, get_image_num_channels, (image_mem_handle pixels), pixels)

// USM whose rows suit an image. Null if there is no room.
FALX_DETAIL_IMAGE_FUNCTION(void*, pitched_alloc_device,
                           (std::size_t* pitch, std::size_t row_bytes, std::size_t height, unsigned pixel_bytes), pitch,
                           row_bytes, height, pixel_bytes)
FALX_DETAIL_IMAGE_FUNCTION(void*, pitched_alloc_device, (std::size_t* pitch, const image_descriptor& shape), pitch,
                           shape)

FALX_DETAIL_IMAGE_FUNCTION(unsampled_image_handle, create_image,
                           (image_mem_handle pixels, const image_descriptor& shape), pixels, shape)
FALX_DETAIL_IMAGE_FUNCTION(unsampled_image_handle, create_image,
                           (const image_mem& pixels, const image_descriptor& shape), pixels, shape)
FALX_DETAIL_IMAGE_FUNCTION(unsampled_image_handle, create_image,
                           (void* pixels, std::size_t pitch, const image_descriptor& shape), pixels, pitch, shape)
FALX_DETAIL_IMAGE_FUNCTION(sampled_image_handle, create_image,
                           (image_mem_handle pixels, const bindless_image_sampler& sampler,
                            const image_descriptor& shape),
                           pixels, sampler, shape)
FALX_DETAIL_IMAGE_FUNCTION(sampled_image_handle, create_image,
                           (const image_mem& pixels, const bindless_image_sampler& sampler,
                            const image_descriptor& shape),
                           pixels, sampler, shape)
FALX_DETAIL_IMAGE_FUNCTION(sampled_image_handle, create_image,
                           (void* pixels, std::size_t pitch, const bindless_image_sampler& sampler,
                            const image_descriptor& shape),
                           pixels, pitch, sampler, shape)
FALX_DETAIL_IMAGE_FUNCTION(void, destroy_image_handle, (const unsampled_image_handle& image), image)
FALX_DETAIL_IMAGE_FUNCTION(void, destroy_image_handle, (const sampled_image_handle& image), image)

#undef FALX_DETAIL_IMAGE_FUNCTION

} // namespace sycl::ext::oneapi::experimental
