// The image, sampler and image accessors of SYCL 1.2.1, which sycl_ext_intel_legacy_image keeps.
#pragma once

#include <falx/api/images/image_access.hpp>
#include <falx/api/images/image_object.hpp>

#include <cstddef>
#include <memory>

#define SYCL_EXT_INTEL_LEGACY_IMAGE 1

namespace sycl {

template <int Dimensions = 1, class Allocator = image_allocator> class image;

/// Two samplers with the same modes are equal.
class sampler : public falx::detail::with_identity<sampler> {
public:
  sampler(coordinate_normalization_mode coordinate, addressing_mode addressing, filtering_mode filtering,
          const property_list& = {})
      : m_modes{addressing, coordinate, filtering} {}

  addressing_mode get_addressing_mode() const { return m_modes.addressing; }
  coordinate_normalization_mode get_coordinate_normalization_mode() const { return m_modes.coordinate; }
  filtering_mode get_filtering_mode() const { return m_modes.filtering; }

  friend const image_sampler& sampler_of(const sampler& subject) noexcept { return subject.m_modes; }

private:
  friend with_identity;
  int identity() const noexcept {
    return (4 * static_cast<int>(m_modes.addressing)) + (2 * static_cast<int>(m_modes.coordinate)) +
           static_cast<int>(m_modes.filtering);
  }

  image_sampler m_modes;
};

} // namespace sycl

namespace falx::detail {

/// One image of an array.
template <class T, int Dimensions, sycl::access_mode Mode> class image_layer {
public:
  explicit image_layer(const image_view<T, Dimensions>& pixels) : m_pixels(pixels) {}

  template <PixelIndex<Dimensions> Place>
    requires ReadsPixels<Mode>
  T read(const Place& place) const {
    return m_pixels.read(place);
  }
  template <PixelPlace<Dimensions> Place>
    requires ReadsPixels<Mode>
  T read(const Place& place, const sycl::sampler& how) const {
    return m_pixels.sample(place, sampler_of(how));
  }
  template <PixelIndex<Dimensions> Place>
    requires(Mode != sycl::access_mode::read)
  void write(const Place& place, const T& colour) const {
    m_pixels.write(place, colour);
  }

private:
  image_view<T, Dimensions> m_pixels;
};

template <class Derived, class T, int Dimensions, sycl::access_mode Mode, sycl::target Target>
class legacy_image_access : public unsampled_access<Derived, T, Dimensions, Mode, Target> {
  using base = unsampled_access<Derived, T, Dimensions, Mode, Target>;

public:
  using base::read;
  template <PixelPlace<Dimensions> Place>
    requires ReadsPixels<Mode>
  typename base::colour read(const Place& place, const sycl::sampler& how) const {
    return this->view().sample(place, sampler_of(how));
  }

  std::size_t get_count() const { return this->size(); }
  sycl::range<Dimensions> get_range() const { return range_of<Dimensions>(this->layout()); }

protected:
  using base::base;
};

} // namespace falx::detail

namespace sycl {

template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::image, IsPlaceholder>
    : public falx::detail::legacy_image_access<accessor<T, Dimensions, Mode, target::image, IsPlaceholder>, T,
                                               Dimensions, Mode, target::device> {
public:
  template <class Allocator>
  accessor(image<Dimensions, Allocator>& source, handler& commands, const property_list& list = {})
      : accessor::legacy_image_access(source, list, commands) {}
};

template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::host_image, IsPlaceholder>
    : public falx::detail::legacy_image_access<accessor<T, Dimensions, Mode, target::host_image, IsPlaceholder>, T,
                                               Dimensions, Mode, target::host_buffer> {
public:
  template <class Allocator>
  accessor(image<Dimensions, Allocator>& source, const property_list& list = {})
      : accessor::legacy_image_access(source, list) {}
};

/// Takes an image of one more dimension as an array of images.
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::image_array, IsPlaceholder>
    : public falx::detail::image_access<accessor<T, Dimensions, Mode, target::image_array, IsPlaceholder>, T,
                                        Dimensions, Mode, target::device> {
public:
  template <class Allocator>
  accessor(image<Dimensions + 1, Allocator>& source, handler& commands, const property_list& list = {})
      : accessor::image_access(source, list, commands) {}

  /// An index beyond the end gives the last image.
  falx::detail::image_layer<std::remove_const_t<T>, Dimensions, Mode> operator[](std::size_t index) const {
    const auto last = static_cast<std::size_t>(this->layout().extent[Dimensions]) - 1;
    return falx::detail::image_layer<std::remove_const_t<T>, Dimensions, Mode>(this->view(index < last ? index : last));
  }

  std::size_t get_count() const { return this->size(); }
  range<Dimensions + 1> get_range() const { return falx::detail::range_of<Dimensions + 1>(this->layout()); }
};

template <int Dimensions, class Allocator>
class image : public falx::detail::image_object<image<Dimensions, Allocator>, Dimensions, Allocator> {
  using base = falx::detail::image_object<image, Dimensions, Allocator>;

public:
  FALX_DETAIL_IMAGE_CONSTRUCTORS(image, (image_channel_order order, image_channel_type type),
                                 static_cast<void*>(nullptr), falx::detail::pixel_format_of(order, type))
  FALX_DETAIL_IMAGE_CONSTRUCTORS(image, (void* pixels, image_channel_order order, image_channel_type type), pixels,
                                 falx::detail::pixel_format_of(order, type))
  FALX_DETAIL_IMAGE_CONSTRUCTORS(image, (const void* pixels, image_channel_order order, image_channel_type type),
                                 pixels, falx::detail::pixel_format_of(order, type))
  FALX_DETAIL_IMAGE_CONSTRUCTORS(image,
                                 (const std::shared_ptr<void>& pixels, image_channel_order order,
                                  image_channel_type type),
                                 pixels, falx::detail::pixel_format_of(order, type))

  std::size_t get_count() const { return this->size(); }
  std::size_t get_size() const { return this->byte_size(); }

  template <class T, access_mode Mode> accessor<T, Dimensions, Mode, target::image> get_access(handler& commands) {
    return {*this, commands};
  }
  template <class T, access_mode Mode> accessor<T, Dimensions, Mode, target::host_image> get_access() {
    return {*this};
  }
};

template <class Property, int Dimensions, class Allocator>
struct is_property_of<Property, image<Dimensions, Allocator>> : is_property_of<Property, buffer<std::byte>> {};

} // namespace sycl
