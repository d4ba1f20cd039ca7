// sycl::range
#pragma once

#include <falx/core/index_array.hpp>

namespace sycl {

template <int Dimensions = 1> class range : public falx::detail::index_array<range<Dimensions>, Dimensions> {
public:
  using falx::detail::index_array<range, Dimensions>::index_array;

  constexpr std::size_t size() const noexcept {
    std::size_t product = 1;
    for (int d = 0; d < Dimensions; ++d) product *= (*this)[d];
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

} // namespace sycl
