// sycl_ext_oneapi_bindless_images in kernels. Its macro is not defined, since programs take that for mipmaps, arrays,
// cube maps and external memory too.
#pragma once

#include <falx/ext/bindless_images/objects.hpp>
#include <falx/kernel/images/image_view.hpp>
#include <falx/kernel/kernel_error.hpp>
#include <falx/target/texture.hpp>

#include <array>
#include <cstdint>
#include <type_traits>

namespace falx::detail::bindless {

/// A number, or a vec of 2 or 4.
template <class T>
concept Pixel = (std::is_arithmetic_v<element_t<T>> || std::is_same_v<element_t<T>, sycl::half>) &&
                sizeof(element_t<T>) <= 4 && shape<T>::size <= 4 && shape<T>::size != 3;

/// A number, or a vec of 2, 3 or 4 whose first three count.
template <class T, class Number>
concept Place = std::is_same_v<element_t<T>, Number> && shape<T>::size <= 4;

template <class T> inline constexpr int dimensions_of = shape<T>::size < 3 ? shape<T>::size : 3;

/// The type in which the channels of a Pixel are read.
template <class T>
using number_of = std::conditional_t<!std::is_integral_v<element_t<T>>, float,
                                     std::conditional_t<std::is_signed_v<element_t<T>>, int, unsigned>>;

/// The channel type that stores a `T` as it is.
template <class T> constexpr sycl::image_channel_type plain_type_of() {
  using enum sycl::image_channel_type;
  if (!std::is_integral_v<T>) return sizeof(T) == 2 ? fp16 : fp32;
  if (std::is_signed_v<T>) return sizeof(T) == 1 ? signed_int8 : (sizeof(T) == 2 ? signed_int16 : signed_int32);
  return sizeof(T) == 1 ? unsigned_int8 : (sizeof(T) == 2 ? unsigned_int16 : unsigned_int32);
}

/// The first channels of `colour` as a `Hint`, and the bytes of that as a `Data`.
template <class Data, Pixel Hint> FALX_DETAIL_INLINE Data narrow(const auto& colour) {
  static_assert(sizeof(Data) == sizeof(Hint), "the hint must be a number or vec of the size of the pixel's type");
  std::array<element_t<Hint>, shape<Hint>::size> channels;
  for (std::size_t i = 0; i < channels.size(); ++i) channels[i] = static_cast<element_t<Hint>>(colour[i]);
  return __builtin_bit_cast(Data, channels);
}

/// An image that is read and written in software.
template <Pixel Hint, int Dimensions> class software_image {
public:
  using colour = sycl::vec<number_of<Hint>, 4>;

  // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number
  FALX_DETAIL_INLINE explicit software_image(std::uint64_t handle)
      : m_record(*reinterpret_cast<const image_record*>(handle)) {}

  template <class Data> FALX_DETAIL_INLINE Data fetch(const auto& place) const {
    if (const std::byte* pixel = view().find(place); pixel != nullptr && is_plain()) [[likely]]
      return __builtin_bit_cast(Data, *reinterpret_cast<const Hint*>(pixel));
    return narrow<Data, Hint>(view().read(place));
  }

  FALX_DETAIL_INLINE void write(const auto& place, const Hint& value) const {
    if (const std::byte* pixel = view().find(place); pixel != nullptr && is_plain()) [[likely]] {
      *reinterpret_cast<Hint*>(m_record.pixels + (pixel - m_record.pixels)) = value;
      return;
    }
    colour wide(0, 0, 0, 1);
    for (std::size_t i = 0; i < shape<Hint>::size; ++i) wide[i] = static_cast<number_of<Hint>>(element_at(value, i));
    view().write(place, wide);
  }

  FALX_DETAIL_INLINE void write_bytes(const auto& place, const auto& value) const {
    if (m_record.layout.format.bytes != sizeof value)
      kernel_error("write_image: the value has not the size of a pixel");
    if (const std::byte* pixel = view().find(place))
      __builtin_memcpy(m_record.pixels + (pixel - m_record.pixels), &value, sizeof value);
  }

  FALX_DETAIL_INLINE colour sample(const auto& place) const { return view().sample(place, m_record.samplers); }

private:
  FALX_DETAIL_INLINE image_view<colour, Dimensions> view() const { return {m_record.pixels, m_record.layout}; }
  FALX_DETAIL_INLINE bool is_plain() const {
    return m_record.layout.format.type == plain_type_of<element_t<Hint>>() &&
           m_record.layout.format.bytes == sizeof(Hint);
  }

  const image_record& m_record;
};

template <class T> inline constexpr bool uses_texture = target::has_texture_units && dimensions_of<T> < 3;

/// A texture of one dimension is a single row, whose middle is at 0.5 whether coordinates are normalised or not.
template <class Data, class Hint, class T> FALX_DETAIL_INLINE Data read_texture(std::uint64_t texture, const T& place) {
  auto y = static_cast<element_t<T>>(0.5F);
  if constexpr (dimensions_of<T> == 2) y = place[1];
  return narrow<Data, Hint>(target::read_texture<number_of<Hint>>(texture, element_at(place, 0), y));
}

} // namespace falx::detail::bindless

namespace sycl::ext::oneapi::experimental {

/// A `Data` that is no number or vec needs a `Hint` that is, of the same size.
template <class Data, falx::detail::bindless::Pixel Hint = Data, falx::detail::bindless::Place<int> Place>
FALX_DETAIL_INLINE Data fetch_image(const unsampled_image_handle& image, const Place& place) {
  using namespace falx::detail::bindless;
  return software_image<Hint, dimensions_of<Place>>(image.raw_handle).template fetch<Data>(place);
}

template <class Data, falx::detail::bindless::Pixel Hint = Data, falx::detail::bindless::Place<int> Place>
FALX_DETAIL_INLINE Data fetch_image(const sampled_image_handle& image, const Place& place) {
  using namespace falx::detail::bindless;
  if constexpr (uses_texture<Place>)
    return read_texture<Data, Hint>(image.raw_handle, place);
  else
    return software_image<Hint, dimensions_of<Place>>(image.raw_handle).template fetch<Data>(place);
}

template <class Data, falx::detail::bindless::Pixel Hint = Data, falx::detail::bindless::Place<float> Place>
FALX_DETAIL_INLINE Data sample_image(const sampled_image_handle& image, const Place& place) {
  using namespace falx::detail::bindless;
  if constexpr (uses_texture<Place>)
    return read_texture<Data, Hint>(image.raw_handle, place);
  else
    return narrow<Data, Hint>(software_image<Hint, dimensions_of<Place>>(image.raw_handle).sample(place));
}

/// A `Data` that is no number or vec is stored as its bytes, and must have the size of a pixel.
template <class Data, falx::detail::bindless::Place<int> Place>
FALX_DETAIL_INLINE void write_image(const unsampled_image_handle& image, const Place& place, const Data& value) {
  using namespace falx::detail::bindless;
  if constexpr (Pixel<Data>)
    software_image<Data, dimensions_of<Place>>(image.raw_handle).write(place, value);
  else
    software_image<float, dimensions_of<Place>>(image.raw_handle).write_bytes(place, value);
}

} // namespace sycl::ext::oneapi::experimental
