// Reads, writes and samples the pixels of an image, in software.
#pragma once

#include <falx/kernel/images/pixels.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail {

/// Where one coordinate of a sample falls: between two pixels, with the weight of the second.
struct sample_span {
  int pixel[2];
  float weight;
};

/// With addressing_mode::clamp a pixel may lie outside the image. With the other modes it does not.
template <class Real>
FALX_DETAIL_INLINE sample_span locate_sample(Real place, int extent, const sycl::image_sampler& sampler, bool blends) {
  using sycl::addressing_mode;
  const auto size = static_cast<Real>(extent);
  if (sampler.coordinate == sycl::coordinate_normalization_mode::normalized) {
    if (sampler.addressing == addressing_mode::repeat) place -= math::floor(place);
    if (sampler.addressing == addressing_mode::mirrored_repeat) place = math::fabs(place - (2 * math::rint(place / 2)));
    place *= size;
  }
  if (blends) place -= Real{0.5};
  // All further places have the same pixels, and these fit an int.
  place = math::fmin(math::fmax(place, Real{-2}), size);
  const Real below = math::floor(place);
  sample_span span{{static_cast<int>(below), static_cast<int>(below) + 1}, static_cast<float>(place - below)};
  for (int& pixel : span.pixel) {
    if (sampler.addressing == addressing_mode::repeat) pixel += pixel < 0 ? extent : pixel >= extent ? -extent : 0;
    if (sampler.addressing != addressing_mode::clamp) pixel = pixel < 0 ? 0 : pixel >= extent ? extent - 1 : pixel;
  }
  return span;
}

/// `Colour` is int4, uint4, float4 or half4. A coordinate is a number, or a vec whose first `Dimensions` count.
template <class Colour, int Dimensions> class image_view {
  using element = element_t<Colour>;
  using number = std::conditional_t<std::is_integral_v<element>, element, float>;
  using wide_colour = sycl::vec<number, 4>;

public:
  image_view(const std::byte* pixels, const image_layout& layout) : m_pixels(pixels), m_layout(layout) {}

  /// Outside the image it gives the colour of the border.
  template <class Place> FALX_DETAIL_INLINE Colour read(const Place& place) const {
    const auto colour =
        with_channels<number>(m_layout.format.type, [&](auto channels) { return fetch(channels, index_of(place)); });
    return colour.template convert<element>();
  }

  /// Outside the image it does nothing.
  template <class Place> FALX_DETAIL_INLINE void write(const Place& place, const Colour& colour) const {
    const index at = index_of(place);
    if (!contains(at)) return;
    with_channels<number>(m_layout.format.type, [&](auto channels) {
      // NOLINTNEXTLINE(*-const-cast): only an accessor that may write comes here
      encode(channels, m_layout.format, const_cast<std::byte*>(address_of(at)), colour.template convert<number>());
    });
  }

  template <class Place>
  FALX_DETAIL_INLINE Colour sample(const Place& place, const sycl::image_sampler& sampler) const {
    return sample(place, {sampler, sampler, sampler});
  }

  /// With a sampler for each dimension.
  template <class Place>
  FALX_DETAIL_INLINE Colour sample(const Place& place, const sycl::image_sampler (&samplers)[3]) const {
    // A float does not hold every int.
    using real = std::conditional_t<std::is_integral_v<element_t<Place>>, double, float>;
    const bool blends = samplers[0].filtering == sycl::filtering_mode::linear && !std::is_integral_v<element>;
    sample_span spans[Dimensions];
    for (int d = 0; d < Dimensions; ++d)
      spans[d] = locate_sample(static_cast<real>(element_at(place, d)), m_layout.extent[d], samplers[d], blends);
    const auto colour = with_channels<number>(m_layout.format.type, [&](auto channels) {
      if constexpr (!std::is_integral_v<element>)
        if (blends) return blend(channels, spans);
      return fetch(channels, corner_of(spans, 0));
    });
    return colour.template convert<element>();
  }

  /// The pixel at `place`, or null if that is outside the image.
  template <class Place> FALX_DETAIL_INLINE const std::byte* find(const Place& place) const {
    const index at = index_of(place);
    return contains(at) ? address_of(at) : nullptr;
  }

private:
  struct index {
    int at[3] = {};
  };
  using sample_spans = sample_span[Dimensions];

  template <class Place> static index index_of(const Place& place) {
    index found;
    for (int d = 0; d < Dimensions; ++d) found.at[d] = static_cast<int>(element_at(place, d));
    return found;
  }

  /// Bit d of `corner` chooses the second pixel in dimension d.
  static index corner_of(const sample_spans& spans, unsigned corner) {
    index found;
    for (int d = 0; d < Dimensions; ++d) found.at[d] = spans[d].pixel[(corner >> d) & 1U];
    return found;
  }

  bool contains(const index& pixel) const {
    bool inside = true;
    for (int d = 0; d < Dimensions; ++d) inside &= pixel.at[d] >= 0 && pixel.at[d] < m_layout.extent[d];
    return inside;
  }

  const std::byte* address_of(const index& pixel) const {
    std::size_t offset = static_cast<std::size_t>(pixel.at[0]) * m_layout.format.bytes;
    for (int d = 1; d < Dimensions; ++d) offset += static_cast<std::size_t>(pixel.at[d]) * m_layout.pitch[d - 1];
    return m_pixels + offset;
  }

  template <class Channels> FALX_DETAIL_INLINE wide_colour fetch(Channels channels, const index& pixel) const {
    if (!contains(pixel)) return {0, 0, 0, m_layout.format.has_opaque_border ? 1 : 0};
    return decode<number>(channels, m_layout.format, address_of(pixel));
  }

  template <class Channels> FALX_DETAIL_INLINE wide_colour blend(Channels channels, const sample_spans& spans) const {
    wide_colour sum(0);
    for (unsigned corner = 0; corner < 1U << Dimensions; ++corner) {
      float weight = 1;
      for (int d = 0; d < Dimensions; ++d) weight *= ((corner >> d) & 1U) != 0 ? spans[d].weight : 1 - spans[d].weight;
      sum += weight * fetch(channels, corner_of(spans, corner));
    }
    return sum;
  }

  const std::byte* m_pixels;
  const image_layout& m_layout;
};

} // namespace falx::detail
