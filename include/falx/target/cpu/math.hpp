// Math on the CPU: the compiler's built-ins, which it folds, inlines or vectorises through libmvec.
// Included by falx/target/math.hpp, which holds the lists.
#pragma once

#include <falx/core/values/half.hpp>
#include <falx/core/values/ieee.hpp>

#include <bit>
#include <cmath>
#include <cstdint>

namespace falx::detail::math {

#define FALX_DETAIL_UNARY(name)                                                                                        \
  inline float name(float x) { return ::name##f(x); }                                                                  \
  inline double name(double x) { return ::name(x); }
#define FALX_DETAIL_BINARY(name)                                                                                       \
  inline float name(float x, float y) { return ::name##f(x, y); }                                                      \
  inline double name(double x, double y) { return ::name(x, y); }
FALX_DETAIL_LIBM_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_EXACT_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_LIBM_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_EXACT_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_BINARY(nextafter)
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_BINARY

template <class T> T fma(T a, T b, T c) { return std::fma(a, b, c); }
/// Double holds every bit that can decide the rounding.
inline sycl::half fma(sycl::half a, sycl::half b, sycl::half c) { return (double{a} * double{b}) + double{c}; }
template <class T> T rsqrt(T x) { return 1 / math::sqrt(x); }
template <class T> int ilogb(T x) { return std::ilogb(x); }
template <class T> T ldexp(T x, int exponent) { return std::ldexp(x, exponent); }
template <class T> T frexp(T x, int* exponent) { return std::frexp(x, exponent); }
inline float lgamma_r(float x, int* sign) { return ::lgammaf_r(x, sign); }
inline double lgamma_r(double x, int* sign) { return ::lgamma_r(x, sign); }

inline double log(double x) { return ::log(x); }

/// libmvec's logf is up to 4 ULP off, and SYCL allows 3. This one vectorises too: with x = 2^k (1 + f) and
/// s = f / (2 + f), log(1 + f) is 2 atanh s, whose series needs five terms.
inline float log(float x) {
  constexpr std::int32_t sqrt_half = 0x3f35'04f3;
  const bool subnormal = x < 0x1p-126F;
  const auto bits = std::bit_cast<std::int32_t>(math::fabs(x) * (subnormal ? 0x1p23F : 1.0F));
  const std::int32_t shift = (bits - sqrt_half) >> 23;
  const float f = std::bit_cast<float>(bits - (shift << 23)) - 1;
  const float s = f / (2 + f);
  const float z = s * s;
  const float tail = z * ((2.0F / 3) + (z * ((2.0F / 5) + (z * ((2.0F / 7) + (z * (2.0F / 9)))))));
  const auto k = static_cast<float>(shift - (subnormal ? 23 : 0));
  const float value = (k * static_cast<float>(M_LN2)) + (f - (s * (f - tail)));
  const float not_positive = x == 0 ? -ieee::infinity<float> : ieee::not_a_number<float>;
  const float positive = ieee::is_infinite(x) ? x : value;
  return x > 0 ? positive : not_positive;
}

inline float cbrt(float x) { return ::cbrtf(x); }

/// glibc's result can be more than the 2 ULP off that SYCL allows. A step of Newton's method mends it.
inline double cbrt(double x) {
  const double root = ::cbrt(x);
  return root != 0 && ieee::is_finite(root) ? root + (((x / (root * root)) - root) / 3) : root;
}

/// Two calls vectorise, and in scalar code the compiler joins them.
template <class T> void sincos(T x, T* sine, T* cosine) {
  *sine = math::sin(x);
  *cosine = math::cos(x);
}

/// `x` less the nearest even integer, which is exact and lies in [-1, 1].
template <class T> T reduce_half_turns(T x) { return x - (2 * math::rint(x / 2)); }

template <class T> T sinpi(T x) {
  const T reduced = reduce_half_turns(x);
  const T turns = math::fabs(reduced);
  const T value = math::sin(static_cast<T>(M_PI) * (turns > T{0.5} ? 1 - turns : turns));
  return math::copysign(value, value == 0 ? x : reduced);
}

template <class T> T cospi(T x) {
  return math::sin(static_cast<T>(M_PI) * (T{0.5} - math::fabs(reduce_half_turns(x))));
}

using native_bfloat16 = void;

namespace native {

using math::cos;
using math::exp;
using math::exp10;
using math::exp2;
using math::log;
using math::log10;
using math::log2;
using math::sin;
using math::sqrt;
using math::tan;
using math::tanh;

/// Clang makes this the processor's estimate and one step of Newton's method.
inline float estimate_rsqrt(float x) {
#ifdef __clang__
// The last of these is an error while -frounding-math or -ftrapping-math is in force.
#pragma STDC FENV_ACCESS OFF
#pragma float_control(except, off)
#pragma float_control(precise, off)
#endif
  return 1 / __builtin_sqrtf(x);
}

/// Subnormal numbers count as zero.
inline float rsqrt(float x) {
  const float estimate = estimate_rsqrt(x);
  const float of_large = ieee::is_infinite(x) ? 0 : estimate;
  return math::fabs(x) < 0x1p-126F ? ieee::infinity<float> : of_large;
}

inline float divide(float x, float y) { return x / y; }
inline float recip(float x) { return 1 / x; }
inline float powr(float x, float y) { return math::pow(x, y); }

} // namespace native
} // namespace falx::detail::math
