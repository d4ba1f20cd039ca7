// The elementary functions of a complex variable, with the special values and branch cuts of ISO C, Annex G.
// The formulas for sqrt, tanh, acos and asin are from Kahan, "Branch Cuts for Complex Elementary Functions" (1987).
#pragma once

#include <falx/core/values/ieee.hpp>
#include <falx/ext/complex/arithmetic.hpp>
#include <falx/target/math.hpp>

#include <limits>
#include <numbers>

namespace falx::detail::cplx {

template <class T> inline constexpr T epsilon = std::numeric_limits<T>::epsilon();
template <class T> inline constexpr T half_pi = std::numbers::pi_v<T> / 2;
template <class T> inline constexpr T ln2 = std::numbers::ln2_v<T>;
/// Up to here exp is finite.
template <class T> inline constexpr T exp_limit = exponent_bias<T> * ln2<T>;

/// The larger magnitude of the two parts. A NaN gives way to a number.
template <class T> T extent(parts<T> z) { return math::fmax(math::fabs(z.re), math::fabs(z.im)); }

/// Mirrors in the diagonal. This turns each odd hyperbolic function into its circular one, and back.
template <class T> parts<T> swapped(parts<T> z) { return {z.im, z.re}; }

template <class T> parts<T> unit(T angle) {
  parts<T> z{};
  math::sincos(angle, &z.im, &z.re);
  return z;
}

/// A product in which an exact zero outweighs infinity and NaN.
template <class T> T times(T a, T b) {
  return a == 0 || b == 0 ? math::copysign(T{0}, a) * math::copysign(T{1}, b) : a * b;
}

template <class T> T abs(parts<T> z) { return math::hypot(z.re, z.im); }
template <class T> T arg(parts<T> z) { return math::atan2(z.im, z.re); }
template <class T> T norm(parts<T> z) { return (z.re * z.re) + (z.im * z.im); }
template <class T> parts<T> conj(parts<T> z) { return conjugate(z); }
template <class T> parts<T> proj(parts<T> z) {
  return is_infinite(z) ? parts<T>{ieee::infinity<T>, math::copysign(T{0}, z.im)} : z;
}

template <class T> parts<T> sqrt(parts<T> z) {
  if (ieee::is_infinite(z.im)) return {ieee::infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const int half_exponent = exponent_of(z) / 2;
  const parts<T> w = scaled(z, power_of_two<T>(-2 * half_exponent));
  const T large = math::sqrt((math::fabs(w.re) + cplx::abs(w)) / 2) * power_of_two<T>(half_exponent);
  const T small = math::fabs(z.im) / (2 * large);
  if (z.re < 0) return {small, math::copysign(large, z.im)};
  return {large, math::copysign(small, z.im)};
}

template <class T> parts<T> exp(parts<T> z) {
  if (z.im == 0) return {math::exp(z.re), z.im};
  if (ieee::is_infinite(z.re) && !ieee::is_finite(z.im))
    return z.re < 0 ? parts<T>{0, math::copysign(T{0}, z.im)} : parts<T>{z.re, ieee::not_a_number<T>};
  const bool huge = z.re > exp_limit<T>;
  const T factor = math::exp(huge ? z.re / 2 : z.re);
  return scaled(scaled(unit(z.im), factor), huge ? factor : T{1});
}

template <class T> T log_abs(parts<T> z) {
  const T large = extent(z);
  if (large > T{0.5} && large < 2) {
    const T small = math::fabs(z.re) == large ? z.im : z.re;
    return math::log1p(((large - 1) * (large + 1)) + (small * small)) / 2;
  }
  // Only at the two ends of the range must the modulus be scaled.
  const int exponent = exponent_of(z);
  const int shift = exponent == exponent_bias<T> - 1 || exponent == 1 - exponent_bias<T> ? exponent : 0;
  return math::log(cplx::abs(scaled(z, power_of_two<T>(-shift)))) + (static_cast<T>(shift) * ln2<T>);
}

template <class T> parts<T> log(parts<T> z) { return {log_abs(z), cplx::arg(z)}; }
template <class T> parts<T> log10(parts<T> z) { return scaled(cplx::log(z), std::numbers::log10e_v<T>); }

template <class T> parts<T> pow(parts<T> z, parts<T> w) {
  if (w.re == 0 && w.im == 0) return {1, 0};
  return cplx::exp(multiply(w, cplx::log(z)));
}

/// cosh z if `even`, else sinh z. Large arguments take their growth in two steps, lest it overflow too early.
template <class T> parts<T> hyperbolic(parts<T> z, bool even) {
  if (ieee::is_infinite(z.re) && !ieee::is_finite(z.im))
    return {even ? ieee::infinity<T> : z.re, ieee::not_a_number<T>};
  const bool huge = math::fabs(z.re) > exp_limit<T>;
  const T rest = huge ? math::exp(math::fabs(z.re) / 2) : 1;
  const T cosh = huge ? rest / 2 : math::cosh(z.re);
  const T sinh = huge ? math::copysign(cosh, z.re) : math::sinh(z.re);
  const parts<T> turn = unit(z.im);
  return {times(times(even ? cosh : sinh, turn.re), rest), times(times(even ? sinh : cosh, turn.im), rest)};
}

template <class T> parts<T> sinh(parts<T> z) { return hyperbolic(z, false); }
template <class T> parts<T> cosh(parts<T> z) { return hyperbolic(z, true); }

template <class T> parts<T> tanh(parts<T> z) {
  if (z.im == 0) return {math::tanh(z.re), z.im};
  if (ieee::is_infinite(z.re) && !ieee::is_finite(z.im))
    return {math::copysign(T{1}, z.re), math::copysign(T{0}, z.im)};
  const T t = math::tan(z.im);
  if (z.re == 0) return {z.re, t};
  const T beta = 1 + (t * t);
  if (math::fabs(z.re) > T{std::numeric_limits<T>::digits} / 2)
    return {ieee::is_nan(t) ? t : math::copysign(T{1}, z.re), 4 * t / beta * math::exp(-2 * math::fabs(z.re))};
  const T s = math::sinh(z.re);
  const T denominator = 1 + (beta * s * s);
  return {beta * math::sqrt(1 + (s * s)) * s / denominator, t / denominator};
}

/// acos z if `cosine`, else asin z. Their imaginary parts differ only in sign.
template <class T> parts<T> inverse_circular(parts<T> z, bool cosine) {
  parts<T> result{};
  if (extent(z) > 1 / epsilon<T>) {
    const T height = math::fabs(z.im);
    result = {cosine ? math::atan2(height, z.re) : math::atan2(z.re, height),
              math::copysign(log_abs(z) + ln2<T>, z.im)};
  } else if (z.re == 0) {
    result = {cosine ? half_pi<T> : z.re, math::asinh(z.im)};
  } else {
    const parts<T> below = cplx::sqrt(parts<T>{1 - z.re, -z.im});
    const parts<T> above = cplx::sqrt(parts<T>{1 + z.re, z.im});
    result = {cosine ? 2 * math::atan2(below.re, above.re) : math::atan2(z.re, plain_product(below, above).re),
              math::asinh(plain_product(conjugate(below), above).im)};
  }
  return cosine ? conjugate(result) : result;
}

template <class T> parts<T> asin(parts<T> z) { return inverse_circular(z, false); }
template <class T> parts<T> acos(parts<T> z) { return inverse_circular(z, true); }

template <class T> parts<T> acosh(parts<T> z) {
  const parts<T> w = cplx::acos(z);
  return {math::fabs(w.im), math::copysign(w.re, z.im)};
}

template <class T> parts<T> atanh(parts<T> z) {
  const T x = math::fabs(z.re);
  const T y = math::fabs(z.im);
  parts<T> result{};
  if (is_infinite(z)) {
    result = {0, ieee::is_nan(y) ? y : half_pi<T>};
  } else if (x == 0) {
    result = {0, math::atan(y)};
  } else if (x + y > 1 / epsilon<T>) {
    const T half_modulus = math::hypot(x / 2, y / 2);
    result = {x / 4 / half_modulus / half_modulus, half_pi<T> - (y / 4 / half_modulus / half_modulus)};
  } else {
    const bool at_pole = x == 1 && y < epsilon<T>;
    result = {at_pole ? (ln2<T> - math::log(y)) / 2 : math::log1p(4 * x / (((1 - x) * (1 - x)) + (y * y))) / 4,
              math::atan2(2 * y, ((1 - x) * (1 + x)) - (y * y)) / 2};
  }
  return {math::copysign(result.re, z.re), math::copysign(result.im, z.im)};
}

template <class T> parts<T> sin(parts<T> z) { return swapped(cplx::sinh(swapped(z))); }
template <class T> parts<T> cos(parts<T> z) { return cplx::cosh(parts<T>{-z.im, z.re}); }
template <class T> parts<T> tan(parts<T> z) { return swapped(cplx::tanh(swapped(z))); }
template <class T> parts<T> asinh(parts<T> z) { return swapped(cplx::asin(swapped(z))); }
template <class T> parts<T> atan(parts<T> z) { return swapped(cplx::atanh(swapped(z))); }

} // namespace falx::detail::cplx
