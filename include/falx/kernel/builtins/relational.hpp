// The relational functions. A vec says true with -1, and reads only the top bit of a condition.
#pragma once

#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/ieee.hpp>
#include <falx/kernel/builtins/common.hpp>
#include <falx/kernel/builtins/define.hpp>

#include <bit>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace falx::detail {

/// An element of a condition: a bool, or an integer that speaks with its top bit.
template <class T> constexpr bool holds(T condition) {
  if constexpr (std::is_same_v<T, bool>) {
    return condition;
  } else {
    return static_cast<std::make_signed_t<T>>(condition) < 0;
  }
}

template <class X>
concept Condition = (Marray<X> && std::is_same_v<element_t<X>, bool>) ||
                    (GenInteger<X> && std::is_signed_v<element_t<X>>) || std::is_same_v<element_t<X>, char>;

template <class X> constexpr std::size_t count_holding(const X& x) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < shape<X>::size; ++i) count += holds(element_at(x, i)) ? 1 : 0;
  return count;
}

template <class X> using verdict_t = std::conditional_t<VecOrSwizzle<X>, int, bool>;

/// `C` can choose between two arrays `X`.
template <class C, class X>
concept SelectorFor =
    SameValue<C, mask_t<X>> || (VecOrSwizzle<X> && SameValue<C, rebind_t<X, sized_uint_t<sizeof(element_t<X>)>>>);

} // namespace falx::detail

namespace sycl {

#define FALX_DETAIL_SCALAR_CLASS(T, name, test)                                                                        \
  template <std::same_as<T> = T> bool name(T value) {                                                                  \
    [[maybe_unused]] constexpr falx::detail::compute_t<T> least_normal = std::numeric_limits<T>::min();                \
    const falx::detail::compute_t<T> x = value;                                                                        \
    return test;                                                                                                       \
  }
#define FALX_DETAIL_CLASS(name, test)                                                                                  \
  FALX_DETAIL_FOR_FLOATS(FALX_DETAIL_SCALAR_CLASS, name, test)                                                         \
  template <falx::detail::FloatArray X> falx::detail::mask_t<X> name(const X& x) {                                     \
    return falx::detail::elementwise_test<X>(FALX_DETAIL_LIFT(::sycl::name), x);                                       \
  }
#define FALX_DETAIL_SCALAR_RELATION(T, name, test)                                                                     \
  template <std::same_as<T> = T> bool name(T first, T second) {                                                        \
    const falx::detail::compute_t<T> x = first;                                                                        \
    const falx::detail::compute_t<T> y = second;                                                                       \
    return test;                                                                                                       \
  }
#define FALX_DETAIL_RELATION(name, test)                                                                               \
  FALX_DETAIL_FOR_FLOATS(FALX_DETAIL_SCALAR_RELATION, name, test)                                                      \
  template <falx::detail::FloatArray X, falx::detail::SameValue<X> Y>                                                  \
  falx::detail::mask_t<X> name(const X& x, const Y& y) {                                                               \
    return falx::detail::elementwise_test<X>(FALX_DETAIL_LIFT(::sycl::name), x, y);                                    \
  }

FALX_DETAIL_CLASS(isfinite, falx::detail::ieee::is_finite(x))
FALX_DETAIL_CLASS(isinf, falx::detail::ieee::is_infinite(x))
FALX_DETAIL_CLASS(isnan, falx::detail::ieee::is_nan(x))
FALX_DETAIL_CLASS(isnormal, falx::detail::ieee::is_finite(x) && falx::detail::math::fabs(x) >= least_normal)
FALX_DETAIL_CLASS(signbit, __builtin_signbit(x))
FALX_DETAIL_RELATION(isequal, x == y)
FALX_DETAIL_RELATION(isnotequal, x != y)
FALX_DETAIL_RELATION(isgreater, x > y)
FALX_DETAIL_RELATION(isgreaterequal, x >= y)
FALX_DETAIL_RELATION(isless, x < y)
FALX_DETAIL_RELATION(islessequal, x <= y)
FALX_DETAIL_RELATION(islessgreater, x<y || x> y)
FALX_DETAIL_RELATION(isordered, x <= y || x > y)
FALX_DETAIL_RELATION(isunordered, !(x <= y || x > y))

#undef FALX_DETAIL_SCALAR_CLASS
#undef FALX_DETAIL_CLASS
#undef FALX_DETAIL_SCALAR_RELATION
#undef FALX_DETAIL_RELATION

template <falx::detail::Condition X> constexpr falx::detail::verdict_t<X> any(X x) {
  return falx::detail::count_holding(x) != 0;
}

template <falx::detail::Condition X> constexpr falx::detail::verdict_t<X> all(X x) {
  return falx::detail::count_holding(x) == falx::detail::shape<X>::size;
}

template <falx::detail::GenNumber X, falx::detail::SameValue<X> Y, falx::detail::SameValue<X> Z>
constexpr falx::detail::value_t<X> bitselect(X a, Y b, Z c) {
  using element = falx::detail::element_t<X>;
  using bits = falx::detail::sized_uint_t<sizeof(element)>;
  const auto blend = [](element x, element y, element mask) {
    const auto from_y = std::bit_cast<bits>(mask);
    return std::bit_cast<element>(
        static_cast<bits>((std::bit_cast<bits>(x) & ~from_y) | (std::bit_cast<bits>(y) & from_y)));
  };
  return falx::detail::elementwise<falx::detail::value_t<X>>(blend, a, b, c);
}

template <falx::detail::Number T> constexpr T select(T a, T b, bool c) { return c ? b : a; }

template <falx::detail::NumberArray X, falx::detail::SameValue<X> Y, falx::detail::SelectorFor<X> C>
constexpr falx::detail::value_t<X> select(const X& a, const Y& b, const C& c) {
  return falx::detail::elementwise<falx::detail::value_t<X>>(
      [](auto x, auto y, auto condition) { return falx::detail::holds(condition) ? y : x; }, a, b, c);
}

} // namespace sycl
