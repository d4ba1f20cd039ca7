// The geometric functions. Those of half are computed in float.
#pragma once

#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/marray.hpp>
#include <falx/core/values/vec.hpp>
#include <falx/kernel/builtins/define.hpp>
#include <falx/target/math.hpp>

#include <cstddef>
#include <limits>
#include <type_traits>

namespace falx::detail::geometric {

template <class X> using scalar_t = compute_t<element_t<X>>;
template <class X> using point_t = rebind_t<X, scalar_t<X>>;

template <class X>
concept SinglePoint = std::is_same_v<element_t<X>, float>;

template <class X> point_t<X> widen(const X& x) {
  return elementwise<point_t<X>>([](scalar_t<X> e) { return e; }, x);
}

template <class X, class Y> scalar_t<X> dot(const X& x, const Y& y) {
  using scalar = scalar_t<X>;
  scalar sum = scalar{element_at(x, 0)} * scalar{element_at(y, 0)};
  for (std::size_t i = 1; i < shape<X>::size; ++i) sum += scalar{element_at(x, i)} * scalar{element_at(y, i)};
  return sum;
}

/// A power of two that brings the squares of `p` into range, and its inverse. Mostly it is 1.
template <class T> struct scaling {
  T factor = 1;
  T inverse = 1;

  template <class Point> explicit scaling(const Point& p) {
    constexpr T step = std::is_same_v<T, float> ? T{0x1p90F} : static_cast<T>(0x1p600);
    const T sum = geometric::dot(p, p);
    if (sum > std::numeric_limits<T>::max()) {
      factor = 1 / step;
      inverse = step;
    } else if (sum < std::numeric_limits<T>::min() / std::numeric_limits<T>::epsilon()) {
      factor = step;
      inverse = 1 / step;
    }
  }
};

template <class Point> element_t<Point> length(const Point& p) {
  const scaling<element_t<Point>> scale(p);
  const Point scaled = p * scale.factor;
  return math::sqrt(geometric::dot(scaled, scaled)) * scale.inverse;
}

} // namespace falx::detail::geometric

namespace sycl {

template <falx::detail::GenFloat X, falx::detail::SameValue<X> Y> falx::detail::element_t<X> dot(X p0, Y p1) {
  return falx::detail::geometric::dot(p0, p1);
}

template <falx::detail::FloatArray X, falx::detail::SameValue<X> Y>
  requires(falx::detail::shape<X>::size == 3 || falx::detail::shape<X>::size == 4)
falx::detail::value_t<X> cross(const X& p0, const Y& p1) {
  const auto a = falx::detail::geometric::widen(p0);
  const auto b = falx::detail::geometric::widen(p1);
  falx::detail::value_t<X> result{};
  result[0] = (a[1] * b[2]) - (a[2] * b[1]);
  result[1] = (a[2] * b[0]) - (a[0] * b[2]);
  result[2] = (a[0] * b[1]) - (a[1] * b[0]);
  return result;
}

/// Overflows and underflows only if the result does.
template <falx::detail::GenFloat X> falx::detail::element_t<X> length(X p) {
  return falx::detail::geometric::length(falx::detail::geometric::widen(p));
}

template <falx::detail::GenFloat X, falx::detail::SameValue<X> Y> falx::detail::element_t<X> distance(X p0, Y p1) {
  return falx::detail::geometric::length(falx::detail::geometric::widen(p0) - falx::detail::geometric::widen(p1));
}

/// The zero vector stays as it is.
template <falx::detail::GenFloat X> falx::detail::value_t<X> normalize(X p) {
  using scalar = falx::detail::geometric::scalar_t<X>;
  auto scaled = falx::detail::geometric::widen(p);
  scaled *= falx::detail::geometric::scaling<scalar>(scaled).factor;
  const scalar sum = falx::detail::geometric::dot(scaled, scaled);
  const scalar factor = sum == 0 ? 1 : falx::detail::math::rsqrt(sum);
  return falx::detail::elementwise<falx::detail::value_t<X>>([factor](scalar e) { return e * factor; }, scaled);
}

template <falx::detail::geometric::SinglePoint X> float fast_length(X p) {
  return falx::detail::math::native::sqrt(sycl::dot(p, p));
}

template <falx::detail::geometric::SinglePoint X, falx::detail::SameValue<X> Y> float fast_distance(X p0, Y p1) {
  return sycl::fast_length(p0 - p1);
}

template <falx::detail::geometric::SinglePoint X> falx::detail::value_t<X> fast_normalize(X p) {
  const float sum = sycl::dot(p, p);
  return p * (sum < std::numeric_limits<float>::min() ? 1.0F : falx::detail::math::native::rsqrt(sum));
}

} // namespace sycl
