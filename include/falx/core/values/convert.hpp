// Conversion of one element under a rounding mode.
#pragma once

#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/half.hpp>

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace sycl {
enum class rounding_mode : std::uint8_t { automatic, rte, rtz, rtp, rtn };
} // namespace sycl

namespace falx::detail {

template <class T>
concept Inexact = std::numeric_limits<T>::is_specialized && !std::numeric_limits<T>::is_exact;

template <sycl::rounding_mode Mode, class T> auto round_to_integer(T x) {
  const std::conditional_t<std::is_floating_point_v<T>, T, float> wide = x;
  if constexpr (Mode == sycl::rounding_mode::rtz)
    return std::trunc(wide);
  else if constexpr (Mode == sycl::rounding_mode::rtp)
    return std::ceil(wide);
  else if constexpr (Mode == sycl::rounding_mode::rtn)
    return std::floor(wide);
  else
    return std::rint(wide);
}

/// Compares `x` exactly with `rounded`, the floating-point number nearest to it.
template <class T> constexpr std::partial_ordering compare_exactly(double rounded, T x) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(double)) {
    // The limits convert to -2^63 or 0, which T holds, and to 2^63 or 2^64, which it does not.
    if (rounded >= static_cast<double>(std::numeric_limits<T>::max())) return std::partial_ordering::greater;
    if (rounded < static_cast<double>(std::numeric_limits<T>::min())) return std::partial_ordering::less;
    return static_cast<T>(rounded) <=> x;
  } else {
    return rounded <=> static_cast<double>(x);
  }
}

/// Rounds to nearest, then steps to the neighbour if that went the wrong way.
template <class To, sycl::rounding_mode Mode, class From> To round_directed(From x) {
  const auto nearest = static_cast<To>(x);
  const std::partial_ordering error = compare_exactly(static_cast<double>(nearest), x);
  const bool positive = x > From{0};
  const bool down = Mode == sycl::rounding_mode::rtn || (Mode == sycl::rounding_mode::rtz && positive);
  if (!(down ? error > 0 : error < 0)) return nearest;
  auto bits = std::bit_cast<sized_uint_t<sizeof(To)>>(nearest);
  return std::bit_cast<To>(down == positive ? --bits : ++bits);
}

template <class To, sycl::rounding_mode Mode, class From> To convert_element(From x) {
  if constexpr (std::is_enum_v<From>) {
    return convert_element<To, Mode>(static_cast<std::underlying_type_t<From>>(x));
  } else if constexpr (std::is_enum_v<To>) {
    return static_cast<To>(convert_element<std::underlying_type_t<To>, Mode>(x));
  } else if constexpr (Inexact<From> && !Inexact<To>) {
    return static_cast<To>(round_to_integer<Mode>(x));
  } else if constexpr (Inexact<To> && Mode != sycl::rounding_mode::automatic && Mode != sycl::rounding_mode::rte) {
    return round_directed<To, Mode>(x);
  } else {
    return static_cast<To>(x);
  }
}

} // namespace falx::detail
