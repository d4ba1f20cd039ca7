// Complex multiplication and division with the treatment of infinities of ISO C, Annex G. T is float or double.
#pragma once

#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/ieee.hpp>

#include <bit>
#include <limits>

namespace falx::detail::cplx {

/// What the formulas work on.
template <class T> struct parts {
  T re;
  T im;
};

template <class T> constexpr bool is_infinite(parts<T> z) { return ieee::is_infinite(z.re) || ieee::is_infinite(z.im); }
template <class T> constexpr bool is_finite(parts<T> z) { return ieee::is_finite(z.re) && ieee::is_finite(z.im); }
template <class T> constexpr bool is_all_nan(parts<T> z) { return ieee::is_nan(z.re) && ieee::is_nan(z.im); }

/// `magnitude` with the sign of `x`.
template <class T> constexpr T signed_like(T magnitude, T x) {
  return std::bit_cast<sized_int_t<sizeof(T)>>(x) < 0 ? -magnitude : magnitude;
}

/// An operand without NaN that points the same way: an infinite one becomes a vector of zeros and ones.
template <class T> constexpr parts<T> direction(parts<T> z) {
  const auto part = [infinite = is_infinite(z)](T x) {
    if (!infinite && !ieee::is_nan(x)) return x;
    return signed_like<T>(ieee::is_infinite(x) ? 1 : 0, x);
  };
  return {part(z.re), part(z.im)};
}

template <class T> constexpr parts<T> plain_product(parts<T> z, parts<T> w) {
  return {(z.re * w.re) - (z.im * w.im), (z.re * w.im) + (z.im * w.re)};
}

template <class T> constexpr parts<T> scaled(parts<T> z, T factor) { return {z.re * factor, z.im * factor}; }
template <class T> constexpr parts<T> conjugate(parts<T> z) { return {z.re, -z.im}; }

template <class T> constexpr parts<T> multiply(parts<T> z, parts<T> w) {
  const parts<T> product = plain_product(z, w);
  if (is_all_nan(product) && (is_infinite(z) || is_infinite(w))) [[unlikely]]
    return scaled(plain_product(direction(z), direction(w)), ieee::infinity<T>);
  return product;
}

template <class T> inline constexpr int exponent_bias = std::numeric_limits<T>::max_exponent - 1;
template <class T> inline constexpr unsigned fraction_bits = std::numeric_limits<T>::digits - 1;

/// The binary exponent of the larger part, held to where 2^k and 2^-k are both normal numbers.
template <class T> constexpr int exponent_of(parts<T> z) {
  const auto field = [](T x) {
    return static_cast<int>((std::bit_cast<sized_uint_t<sizeof(T)>>(x) << 1U) >> (fraction_bits<T> + 1));
  };
  const int exponent = (field(z.re) > field(z.im) ? field(z.re) : field(z.im)) - exponent_bias<T>;
  constexpr int limit = exponent_bias<T> - 1;
  if (exponent < -limit) return -limit;
  return exponent > limit ? limit : exponent;
}

template <class T> constexpr T power_of_two(int exponent) {
  return std::bit_cast<T>(static_cast<sized_uint_t<sizeof(T)>>(exponent + exponent_bias<T>) << fraction_bits<T>);
}

/// Both operands are first brought near 1, so nothing overflows or underflows unless the quotient does.
template <class T> constexpr parts<T> divide(parts<T> z, parts<T> w) {
  const int z_exponent = exponent_of(z);
  const int w_exponent = exponent_of(w);
  const parts<T> divisor = scaled(w, power_of_two<T>(-w_exponent));
  const parts<T> numerator = plain_product(scaled(z, power_of_two<T>(-z_exponent)), conjugate(divisor));
  const T denominator = (divisor.re * divisor.re) + (divisor.im * divisor.im);
  const parts<T> quotient{numerator.re / denominator, numerator.im / denominator};
  if (is_all_nan(quotient)) [[unlikely]] {
    if (denominator == 0 && !is_all_nan(z)) return scaled(z, signed_like(ieee::infinity<T>, w.re));
    if (is_infinite(z) && is_finite(w))
      return scaled(plain_product(direction(z), conjugate(divisor)), ieee::infinity<T>);
    if (is_infinite(w) && is_finite(z)) return scaled(plain_product(scaled(z, T{0.5}), conjugate(direction(w))), T{0});
  }
  const int shift = z_exponent - w_exponent;
  return scaled(scaled(quotient, power_of_two<T>(shift / 2)), power_of_two<T>(shift - (shift / 2)));
}

} // namespace falx::detail::cplx
