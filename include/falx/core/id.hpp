// sycl::id, and the row-major order of an index space.
#pragma once

#include <falx/core/index_array.hpp>
#include <falx/core/range.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true> class item;

template <int Dimensions = 1> class id : public falx::detail::index_array<id<Dimensions>, Dimensions> {
public:
  using falx::detail::index_array<id, Dimensions>::index_array;

  constexpr id() noexcept = default;
  constexpr id(const range<Dimensions>& extent) noexcept {
    for (int d = 0; d < Dimensions; ++d) (*this)[d] = extent[d];
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset>& work_item) noexcept : id(work_item.get_id()) {}

  constexpr operator std::size_t() const noexcept
    requires(Dimensions == 1)
  {
    return this->get(0);
  }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

} // namespace sycl

namespace falx::detail {

/// The place of `index` in `extent` when the last dimension varies fastest.
template <int Dimensions>
constexpr std::size_t linearize(const sycl::id<Dimensions>& index, const sycl::range<Dimensions>& extent) noexcept {
  std::size_t place = index[0];
  for (int d = 1; d < Dimensions; ++d) place = place * extent[d] + index[d];
  return place;
}

/// The inverse of linearize().
template <int Dimensions>
constexpr sycl::id<Dimensions> delinearize(std::size_t place, const sycl::range<Dimensions>& extent) noexcept {
  sycl::id<Dimensions> index;
  for (int d = Dimensions - 1; d > 0; --d) {
    index[d] = place % extent[d];
    place /= extent[d];
  }
  index[0] = place;
  return index;
}

/// How many parts of size `part` cover `total`. Does not overflow.
constexpr std::size_t ceil_div(std::size_t total, std::size_t part) noexcept {
  return total / part + (total % part != 0 ? 1 : 0);
}

} // namespace falx::detail
