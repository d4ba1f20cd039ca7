// What all image accessors share: an accessor to the image's bytes, and the layout of its pixels.
#pragma once

#include <falx/api/images/image_object.hpp>
#include <falx/kernel/images/image_view.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

template <class T>
concept Colour = shape<T>::kind == shape_kind::vec && shape<T>::size == 4 &&
                 (std::is_same_v<element_t<T>, std::int32_t> || std::is_same_v<element_t<T>, std::uint32_t> ||
                  std::is_same_v<element_t<T>, float> || std::is_same_v<element_t<T>, sycl::half>);

/// A number in one dimension, and a vec of 2 or 4 in more.
template <class T, int Dimensions>
concept PixelPlace = shape<T>::size == std::size_t{1} << (Dimensions - 1) && std::is_arithmetic_v<element_t<T>>;

template <class T, int Dimensions>
concept PixelIndex = PixelPlace<T, Dimensions> && std::is_integral_v<element_t<T>>;

template <sycl::access_mode Mode>
concept ReadsPixels = Mode == sycl::access_mode::read || Mode == sycl::access_mode::read_write;

/// Throws errc::invalid unless the format's channels are integers exactly if the accessor's colours are.
void check_colour_type(const pixel_format& format, bool integers);

/// target::host_buffer stands for the host's accessors.
template <class Derived, class T, int Dimensions, sycl::access_mode Mode, sycl::target Target>
class image_access : public with_identity<Derived> {
  static_assert(Colour<std::remove_const_t<T>>, "an image accessor has colours of int4, uint4, float4 or half4");
  static_assert(!std::is_const_v<T> || Mode == sycl::access_mode::read,
                "an accessor to const colours must have access_mode::read");

public:
  using value_type = std::conditional_t<Mode == sycl::access_mode::read, const T, T>;
  using reference = value_type&;
  using const_reference = const T&;

  std::size_t size() const noexcept { return m_layout.pixels(); }

  template <class Property> bool has_property() const noexcept { return m_bytes.template has_property<Property>(); }
  template <class Property> Property get_property() const { return m_bytes.template get_property<Property>(); }

protected:
  using colour = std::remove_const_t<T>;

  /// The host's accessors have no handler.
  template <class Image, class... Handler>
  image_access(const Image& source, const sycl::property_list& list, Handler&... commands)
      : m_layout(checked_layout(source)), m_bytes(bytes_of(source), commands..., list) {}

  template <class Other, class U>
  explicit image_access(const image_access<Other, U, Dimensions, Mode, Target>& other)
      : m_layout(other.m_layout), m_bytes(other.m_bytes) {}

  /// `layer` chooses among the images of an array, which are the slices of an image of one more dimension.
  image_view<colour, Dimensions> view(std::size_t layer = 0) const {
    std::size_t offset = 0;
    if constexpr (Dimensions < 3) offset = layer * m_layout.pitch[Dimensions - 1];
    const std::byte* first = m_bytes.get_pointer();
    return {first + offset, m_layout};
  }

  const image_layout& layout() const noexcept { return m_layout; }

private:
  template <class, class, int, sycl::access_mode, sycl::target> friend class image_access;
  friend with_identity<Derived>;
  std::uint64_t identity() const noexcept { return origin_of(m_bytes).serial; }

  template <class Image> static const image_layout& checked_layout(const Image& source) {
    check_colour_type(pixel_layout_of(source).format, std::is_integral_v<element_t<colour>>);
    return pixel_layout_of(source);
  }

  image_layout m_layout;
  sycl::accessor<std::byte, 1, Mode, Target> m_bytes;
};

/// Adds read() and write() of single pixels.
template <class Derived, class T, int Dimensions, sycl::access_mode Mode, sycl::target Target>
class unsampled_access : public image_access<Derived, T, Dimensions, Mode, Target> {
  using base = image_access<Derived, T, Dimensions, Mode, Target>;

public:
  template <PixelIndex<Dimensions> Place>
    requires ReadsPixels<Mode>
  typename base::colour read(const Place& place) const noexcept {
    return this->view().read(place);
  }

  template <PixelIndex<Dimensions> Place>
    requires(Mode != sycl::access_mode::read)
  void write(const Place& place, const T& value) const {
    this->view().write(place, value);
  }

protected:
  using base::base;
};

/// Adds the image's sampler, and read() through it.
template <class Derived, class T, int Dimensions, sycl::target Target>
class sampled_access : public image_access<Derived, T, Dimensions, sycl::access_mode::read, Target> {
  using base = image_access<Derived, T, Dimensions, sycl::access_mode::read, Target>;

public:
  template <PixelPlace<Dimensions> Place> typename base::colour read(const Place& place) const noexcept {
    return this->view().sample(place, m_sampler);
  }

protected:
  template <class Image, class... Handler>
  sampled_access(const Image& source, const sycl::property_list& list, Handler&... commands)
      : base(source, list, commands...), m_sampler(sampler_of(source)) {}

  template <class Other, class U>
  explicit sampled_access(const sampled_access<Other, U, Dimensions, Target>& other)
      : base(other), m_sampler(other.m_sampler) {}

private:
  template <class, class, int, sycl::target> friend class sampled_access;

  sycl::image_sampler m_sampler;
};

} // namespace falx::detail
