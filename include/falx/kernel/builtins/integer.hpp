// The integer functions. min, max, clamp and abs, which take floats too, are among the common functions.
#pragma once

#include <falx/core/values/elementwise.hpp>

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace falx::detail::integer {

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

template <class T> inline constexpr int bits = 8 * sizeof(T);

/// Holds any sum or difference of two `T`.
template <class T> using sum_t = std::conditional_t<sizeof(T) == 8, int128, sized_int_t<2 * sizeof(T)>>;
/// Holds any product of two `T`, plus a third.
template <class T>
using product_t = std::conditional_t<std::is_signed_v<T>, std::conditional_t<sizeof(T) == 8, int128, std::int64_t>,
                                     std::conditional_t<sizeof(T) == 8, uint128, std::uint64_t>>;

template <class T> constexpr std::make_unsigned_t<T> as_unsigned(T x) {
  return static_cast<std::make_unsigned_t<T>>(x);
}

template <class T, class Wide> constexpr T saturate(Wide x) {
  constexpr T least = std::numeric_limits<T>::min();
  constexpr T most = std::numeric_limits<T>::max();
  if (x < static_cast<Wide>(least)) return least;
  return x > static_cast<Wide>(most) ? most : static_cast<T>(x);
}

// The caller narrows each result to T.
template <class T> constexpr auto abs_diff(T x, T y) {
  return x < y ? as_unsigned(y) - as_unsigned(x) : as_unsigned(x) - as_unsigned(y);
}
template <class T> constexpr auto add_sat(T x, T y) { return saturate<T>(static_cast<sum_t<T>>(x) + y); }
template <class T> constexpr auto sub_sat(T x, T y) { return saturate<T>(static_cast<sum_t<T>>(x) - y); }
template <class T> constexpr auto hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
template <class T> constexpr auto rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }
template <class T> constexpr auto clz(T x) { return std::countl_zero(as_unsigned(x)); }
template <class T> constexpr auto ctz(T x) { return std::countr_zero(as_unsigned(x)); }
template <class T> constexpr auto popcount(T x) { return std::popcount(as_unsigned(x)); }
template <class T> constexpr auto rotate(T x, T n) {
  return std::rotl(as_unsigned(x), static_cast<int>(n & (bits<T> - 1)));
}
template <class T> constexpr auto mul_hi(T x, T y) { return (static_cast<product_t<T>>(x) * y) >> bits<T>; }
template <class T> constexpr auto mad_hi(T a, T b, T c) { return integer::mul_hi(a, b) + c; }
template <class T> constexpr auto mad_sat(T a, T b, T c) { return saturate<T>((static_cast<product_t<T>>(a) * b) + c); }
template <class T> constexpr auto mul24(T x, T y) { return as_unsigned(x) * as_unsigned(y); }
template <class T> constexpr auto mad24(T x, T y, T z) { return integer::mul24(x, y) + as_unsigned(z); }

template <class X>
concept Any = GenInteger<X>;
template <class X>
concept Of32Bits = GenInteger<X> && sizeof(element_t<X>) == 4;

} // namespace falx::detail::integer

namespace sycl {

#define FALX_DETAIL_APPLY(name, ...)                                                                                   \
  falx::detail::elementwise<falx::detail::value_t<X>>(FALX_DETAIL_LIFT(falx::detail::integer::name), __VA_ARGS__)
#define FALX_DETAIL_UNARY(Kind, name)                                                                                  \
  template <falx::detail::integer::Kind X> constexpr falx::detail::value_t<X> name(X x) {                              \
    return FALX_DETAIL_APPLY(name, x);                                                                                 \
  }
#define FALX_DETAIL_BINARY(Kind, name)                                                                                 \
  template <falx::detail::integer::Kind X, falx::detail::SameValue<X> Y>                                               \
  constexpr falx::detail::value_t<X> name(X x, Y y) {                                                                  \
    return FALX_DETAIL_APPLY(name, x, y);                                                                              \
  }
#define FALX_DETAIL_TERNARY(Kind, name)                                                                                \
  template <falx::detail::integer::Kind X, falx::detail::SameValue<X> Y, falx::detail::SameValue<X> Z>                 \
  constexpr falx::detail::value_t<X> name(X x, Y y, Z z) {                                                             \
    return FALX_DETAIL_APPLY(name, x, y, z);                                                                           \
  }

FALX_DETAIL_UNARY(Any, clz)
FALX_DETAIL_UNARY(Any, ctz)
FALX_DETAIL_UNARY(Any, popcount)
FALX_DETAIL_BINARY(Any, abs_diff)
FALX_DETAIL_BINARY(Any, add_sat)
FALX_DETAIL_BINARY(Any, hadd)
FALX_DETAIL_BINARY(Any, mul_hi)
FALX_DETAIL_BINARY(Any, rhadd)
FALX_DETAIL_BINARY(Any, rotate)
FALX_DETAIL_BINARY(Any, sub_sat)
FALX_DETAIL_BINARY(Of32Bits, mul24)
FALX_DETAIL_TERNARY(Any, mad_hi)
FALX_DETAIL_TERNARY(Any, mad_sat)
FALX_DETAIL_TERNARY(Of32Bits, mad24)

#undef FALX_DETAIL_APPLY
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_BINARY
#undef FALX_DETAIL_TERNARY

template <falx::detail::GenInteger Hi, class Lo, class T = falx::detail::element_t<Hi>>
  requires(sizeof(T) <= 4 && falx::detail::SameValue<Lo, falx::detail::rebind_t<Hi, std::make_unsigned_t<T>>>)
constexpr auto upsample(Hi hi, Lo lo) {
  using wide = std::conditional_t<std::is_signed_v<T>, falx::detail::sized_int_t<2 * sizeof(T)>,
                                  falx::detail::sized_uint_t<2 * sizeof(T)>>;
  return falx::detail::elementwise<falx::detail::rebind_t<Hi, wide>>(
      [](wide high, wide low) { return (high << falx::detail::integer::bits<T>) | low; }, hi, lo);
}

} // namespace sycl
