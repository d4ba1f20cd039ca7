// The math functions that C lacks, written once on top of those that the target supplies. T is float or double.
#pragma once

#include <falx/core/values/ieee.hpp>
#include <falx/target/math.hpp>

#include <limits>
#include <numbers>
#include <type_traits>

namespace falx::detail::math {

template <class T> T acospi(T x) { return math::acos(x) / std::numbers::pi_v<T>; }
template <class T> T asinpi(T x) { return math::asin(x) / std::numbers::pi_v<T>; }
template <class T> T atanpi(T x) { return math::atan(x) / std::numbers::pi_v<T>; }
template <class T> T atan2pi(T y, T x) { return math::atan2(y, x) / std::numbers::pi_v<T>; }
template <class T> T tanpi(T x) { return math::sinpi(x) / math::cospi(x); }
template <class T> T mad(T a, T b, T c) { return (a * b) + c; }

template <class T> T divide(T x, T y) { return x / y; }
template <class T> T recip(T x) { return 1 / x; }

template <class T> T log_gamma(T x) {
  int sign = 0;
  return math::lgamma_r(x, &sign);
}

template <class T> T maxmag(T x, T y) {
  if (math::fabs(x) > math::fabs(y)) return x;
  return math::fabs(y) > math::fabs(x) ? y : math::fmax(x, y);
}

template <class T> T minmag(T x, T y) {
  if (math::fabs(x) < math::fabs(y)) return x;
  return math::fabs(y) < math::fabs(x) ? y : math::fmin(x, y);
}

/// exp(y log x), with none of the limits that pow fills in.
template <class T> T powr(T x, T y) {
  const bool undefined =
      !(x >= 0) || ieee::is_nan(y) || (y == 0 && (x == 0 || ieee::is_infinite(x))) || (x == 1 && ieee::is_infinite(y));
  const T power = math::pow(math::fabs(x), y);
  return undefined ? ieee::not_a_number<T> : power;
}

template <class T> T pown(T x, int n) {
  if (__builtin_constant_p(n) && n >= 2 && n <= 4) {
    const T square = x * x;
    return n == 2 ? square : square * (n == 3 ? x : square);
  }
  constexpr int exact_in_float = 1 << std::numeric_limits<float>::digits;
  if (std::is_same_v<T, float> && (n > exact_in_float || n < -exact_in_float))
    return static_cast<T>(math::pow(static_cast<double>(x), static_cast<double>(n)));
  return math::pow(x, static_cast<T>(n));
}

template <class T> T rootn(T x, int n) {
  const bool odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !odd)) return ieee::not_a_number<T>;
  const T magnitude = math::fabs(x);
  const auto degree = static_cast<T>(n);
  const T inverse = 1 / degree;
  T root = math::pow(magnitude, inverse);
  // What rounding took from 1/n would cost up to |log x| ULP, so it is put back.
  const T lost = math::fma(-inverse, degree, T{1}) * inverse;
  if (root != 0 && ieee::is_finite(root)) root += root * (lost * math::log(magnitude));
  return odd ? math::copysign(root, x) : root;
}

/// The remainder, and the low seven bits of the quotient. C promises only three.
template <class T> T remquo(T x, T y, int* quotient) {
  const T rest = math::remainder(x, y);
  const T divisor = math::fabs(y);
  const T reduced = math::fmod(math::fabs(x), 128 * divisor);
  const T low_bits = math::rint((reduced / divisor) - ((x < 0 ? -rest : rest) / divisor));
  const int count = ieee::is_nan(rest) ? 0 : static_cast<int>(low_bits) % 128;
  *quotient = (x < 0) == (y < 0) ? count : -count;
  return rest;
}

template <class T> T modf(T x, T* whole) {
  *whole = math::trunc(x);
  return math::copysign(ieee::is_infinite(x) ? T{0} : x - *whole, x);
}

/// The result stays below 1 when it is rounded to `Result`.
template <class Result, class T> T fract(T x, T* whole) {
  *whole = math::floor(x);
  if (x == 0 || ieee::is_infinite(x)) return math::copysign(T{0}, x);
  constexpr T below_one = 1 - (static_cast<T>(std::numeric_limits<Result>::epsilon()) / 2);
  const T fraction = x - *whole;
  return fraction > below_one ? below_one : fraction;
}

} // namespace falx::detail::math
