// The common functions, and the integer functions of the same names.
#pragma once

#include <falx/core/functional.hpp>
#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/ieee.hpp>
#include <falx/kernel/builtins/define.hpp>
#include <falx/target/math.hpp>

#include <concepts>
#include <numbers>
#include <type_traits>

namespace falx::detail {

template <class X>
concept GenNumber = GenFloat<X> || GenInteger<X>;
template <class X>
concept NumberArray = NonScalar<X> && GenNumber<X>;

template <class T>
concept Number = Floating<T> || Integer<T>;

namespace common {

template <class T> T degrees(T radians) { return radians * static_cast<T>(180 / std::numbers::pi); }
template <class T> T radians(T degrees) { return degrees * static_cast<T>(std::numbers::pi / 180); }
template <class T> T mix(T x, T y, T a) { return x + ((y - x) * a); }
template <class T> T step(T edge, T x) { return x < edge ? 0 : 1; }

template <class T> T sign(T x) {
  if (ieee::is_nan(x)) return 0;
  return x == 0 ? x : math::copysign(T{1}, x);
}

template <class T> T smoothstep(T edge0, T edge1, T x) {
  using wide = compute_t<T>;
  const T t = math::fmin(math::fmax(wide{(x - edge0) / (edge1 - edge0)}, wide{0}), wide{1});
  return t * t * (3 - (2 * t));
}

} // namespace common
} // namespace falx::detail

namespace sycl {

// With a type parameter for each argument these three are less specialised than those of std, which therefore win
// when both are in scope.
template <falx::detail::Number T, std::same_as<T> Y> constexpr T min(T x, Y y) { return falx::detail::smaller(x, y); }
template <falx::detail::Number T, std::same_as<T> Y> constexpr T max(T x, Y y) { return falx::detail::larger(x, y); }

template <falx::detail::Number T, std::same_as<T> Low, std::same_as<T> High>
constexpr T clamp(T x, Low minval, High maxval) {
  if constexpr (falx::detail::Floating<T>) {
    using wide = falx::detail::compute_t<T>;
    return falx::detail::math::fmin(falx::detail::math::fmax(wide{x}, wide{minval}), wide{maxval});
  } else {
    return sycl::min(sycl::max(x, minval), maxval);
  }
}

template <falx::detail::Number T> constexpr T abs(T x) {
  if constexpr (falx::detail::Floating<T>) {
    return falx::detail::math::fabs(falx::detail::compute_t<T>{x});
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(x < 0 ? -x : x);
  } else {
    return x;
  }
}

FALX_DETAIL_ARRAY_1(NumberArray, ::sycl, abs)
FALX_DETAIL_ARRAY_2(NumberArray, ::sycl, min)
FALX_DETAIL_ARRAY_2(NumberArray, ::sycl, max)
FALX_DETAIL_ARRAY_3(NumberArray, ::sycl, clamp)
FALX_DETAIL_ARRAY_WITH_SCALAR(NumberArray, min)
FALX_DETAIL_ARRAY_WITH_SCALAR(NumberArray, max)

// std's versions cannot compare arrays. These have the same parameters and more constraints, so they win.
template <falx::detail::NumberArray X> auto min(const X& x, const X& y) { return sycl::min<X, X>(x, y); }
template <falx::detail::NumberArray X> auto max(const X& x, const X& y) { return sycl::max<X, X>(x, y); }
template <falx::detail::NumberArray X> auto clamp(const X& x, const X& minval, const X& maxval) {
  return sycl::clamp<X, X, X>(x, minval, maxval);
}

FALX_DETAIL_FLOAT_BUILTIN(1, degrees, falx::detail::common::degrees)
FALX_DETAIL_FLOAT_BUILTIN(1, radians, falx::detail::common::radians)
FALX_DETAIL_FLOAT_BUILTIN(1, sign, falx::detail::common::sign)
FALX_DETAIL_FLOAT_BUILTIN(2, step, falx::detail::common::step)
FALX_DETAIL_FLOAT_BUILTIN(3, mix, falx::detail::common::mix)

// The specification gives a formula in the type itself, so a half is rounded at every step.
#define FALX_DETAIL_SMOOTHSTEP(T, ...) FALX_DETAIL_SCALAR_3(T, smoothstep, falx::detail::common::smoothstep<T>)
FALX_DETAIL_FOR_FLOATS(FALX_DETAIL_SMOOTHSTEP, )
FALX_DETAIL_ARRAY_3(FloatArray, ::sycl, smoothstep)
#undef FALX_DETAIL_SMOOTHSTEP

// For calls on scalars that spell out the specification's template arguments. No other call finds these.

template <falx::detail::Floating X, std::same_as<X> Y> X step(std::type_identity_t<X> edge, std::type_identity_t<Y> x) {
  return sycl::step(edge, x);
}

template <falx::detail::Floating X, std::same_as<X> Y, std::same_as<X> Z = X>
X mix(std::type_identity_t<X> x, std::type_identity_t<Y> y, std::type_identity_t<Z> a) {
  return sycl::mix(x, y, a);
}

template <falx::detail::Floating X, std::same_as<X> Y, std::same_as<X> Z>
X smoothstep(std::type_identity_t<X> edge0, std::type_identity_t<Y> edge1, std::type_identity_t<Z> x) {
  return sycl::smoothstep(edge0, edge1, x);
}

// The overloads in which some arguments are one scalar for all elements.

template <falx::detail::NumberArray X>
falx::detail::value_t<X> clamp(const X& x, falx::detail::element_t<X> minval, falx::detail::element_t<X> maxval) {
  return sycl::clamp(x, falx::detail::value_t<X>(minval), falx::detail::value_t<X>(maxval));
}

template <falx::detail::FloatArray X, falx::detail::SameValue<X> Y>
falx::detail::value_t<X> mix(const X& x, const Y& y, falx::detail::element_t<X> a) {
  return sycl::mix(x, y, falx::detail::value_t<X>(a));
}

template <falx::detail::FloatArray X> falx::detail::value_t<X> step(falx::detail::element_t<X> edge, const X& x) {
  return sycl::step(falx::detail::value_t<X>(edge), x);
}

template <falx::detail::FloatArray X>
falx::detail::value_t<X> smoothstep(falx::detail::element_t<X> edge0, falx::detail::element_t<X> edge1, const X& x) {
  return sycl::smoothstep(falx::detail::value_t<X>(edge0), falx::detail::value_t<X>(edge1), x);
}

} // namespace sycl
