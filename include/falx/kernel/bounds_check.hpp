// The one place where an index into an accessor is checked. Accessors call it only in checked mode.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/short_text.hpp>
#include <falx/target/failure.hpp>

#include <cstddef>

namespace falx::detail {

template <std::size_t Dimensions> struct index_and_extent {
  std::ptrdiff_t index[Dimensions];
  std::ptrdiff_t extent[Dimensions];
};

template <std::size_t Dimensions>
[[gnu::noinline, gnu::cold]] void describe_bad_index(short_text text, index_and_extent<Dimensions> values) {
  const auto spell = [&](const std::ptrdiff_t (&numbers)[Dimensions]) {
    for (std::size_t d = 0; d < Dimensions; ++d) text << (d > 0 ? ", " : (Dimensions > 1 ? "{" : "")) << numbers[d];
    if (Dimensions > 1) text << "}";
  };
  text << "index ";
  spell(values.index);
  text << " is outside the accessor's range ";
  spell(values.extent);
}

/// Fails as kernel_error() does unless 0 <= index[d] < extent[d] in each dimension.
template <std::size_t Dimensions, class Index, class Extent>
FALX_DETAIL_INLINE void check_bounds(const Index& index, const Extent& extent) {
  bool inside = true;
  for (std::size_t d = 0; d < Dimensions; ++d)
    inside = inside && static_cast<std::size_t>(index[d]) < static_cast<std::size_t>(extent[d]);
  if (inside) return;
  index_and_extent<Dimensions> values;
  for (std::size_t d = 0; d < Dimensions; ++d) {
    values.index[d] = static_cast<std::ptrdiff_t>(index[d]);
    values.extent[d] = static_cast<std::ptrdiff_t>(extent[d]);
  }
  char text[64 + (44 * Dimensions)];
  describe_bad_index(short_text(text), values);
  target::failure::fail(text, nullptr, 0);
}

} // namespace falx::detail
