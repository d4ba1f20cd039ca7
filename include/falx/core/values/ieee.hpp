// Infinity and NaN, for float and double. Under -ffast-math the tests fold away, and unlike the standard ones they
// make clang print no warning in the user's build.
#pragma once

#include <bit>
#include <limits>

namespace falx::detail::ieee {

template <class T> inline constexpr T infinity = std::bit_cast<float>(0x7f80'0000U);
template <class T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

constexpr float magnitude(float x) { return __builtin_fabsf(x); }
constexpr double magnitude(double x) { return __builtin_fabs(x); }

template <class T> constexpr bool is_nan(T x) { return x != x; }
template <class T> constexpr bool is_infinite(T x) { return magnitude(x) > std::numeric_limits<T>::max(); }
template <class T> constexpr bool is_finite(T x) { return magnitude(x) <= std::numeric_limits<T>::max(); }

} // namespace falx::detail::ieee
