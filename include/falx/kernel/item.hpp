// sycl::item
#pragma once

#include <falx/core/id.hpp>
#include <falx/core/range.hpp>

namespace falx::detail {

template <int Dimensions> struct item_place {
  sycl::id<Dimensions> index; ///< with the offset
  sycl::range<Dimensions> extent;
  sycl::id<Dimensions> offset;

  friend bool operator==(const item_place&, const item_place&) = default;
};

} // namespace falx::detail

namespace sycl {

template <int Dimensions, bool WithOffset> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  constexpr explicit item(const falx::detail::item_place<Dimensions>& place) noexcept : m_place(place) {}

  constexpr id<Dimensions> get_id() const noexcept { return m_place.index; }
  constexpr std::size_t get_id(int dimension) const noexcept { return m_place.index[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return m_place.index[dimension]; }
  constexpr range<Dimensions> get_range() const noexcept { return m_place.extent; }
  constexpr std::size_t get_range(int dimension) const noexcept { return m_place.extent[dimension]; }

  constexpr std::size_t get_linear_id() const noexcept {
    return falx::detail::linearize(m_place.index - m_place.offset, m_place.extent);
  }

  constexpr id<Dimensions> get_offset() const noexcept
    requires WithOffset
  {
    return m_place.offset;
  }

  template <bool Other>
    requires(Other && !WithOffset)
  constexpr operator item<Dimensions, Other>() const noexcept {
    return item<Dimensions, Other>(m_place);
  }

  constexpr operator std::size_t() const noexcept
    requires(Dimensions == 1)
  {
    return m_place.index[0];
  }

  friend bool operator==(const item&, const item&) = default;

private:
  falx::detail::item_place<Dimensions> m_place;
};

} // namespace sycl
