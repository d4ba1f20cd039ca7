// Math on an OpenCL device: the instructions of OpenCL's extended set, whose accuracy SYCL has taken over.
// Included by falx/target/math.hpp, which holds the lists.
#pragma once

#include <falx/core/values/half.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses)
#define FALX_DETAIL_INSTRUCTION(Result, name, parameters, arguments)                                                   \
  [[gnu::const]] Result __spirv_ocl_##name parameters;                                                                 \
  namespace falx::detail::math {                                                                                       \
  inline Result name parameters { return __spirv_ocl_##name arguments; }                                               \
  }
#define FALX_DETAIL_UNARY(name)                                                                                        \
  FALX_DETAIL_INSTRUCTION(float, name, (float x), (x))                                                                 \
  FALX_DETAIL_INSTRUCTION(double, name, (double x), (x))
#define FALX_DETAIL_BINARY(name)                                                                                       \
  FALX_DETAIL_INSTRUCTION(float, name, (float x, float y), (x, y))                                                     \
  FALX_DETAIL_INSTRUCTION(double, name, (double x, double y), (x, y))
#define FALX_DETAIL_OTHERS(T)                                                                                          \
  FALX_DETAIL_INSTRUCTION(int, ilogb, (T x), (x))                                                                      \
  FALX_DETAIL_INSTRUCTION(T, ldexp, (T x, int exponent), (x, exponent))                                                \
  FALX_DETAIL_INSTRUCTION(T, fma, (T a, T b, T c), (a, b, c))                                                          \
  T __spirv_ocl_frexp(T, int*);                                                                                        \
  T __spirv_ocl_lgamma_r(T, int*)
// clang-format off
FALX_DETAIL_LIBM_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_EXACT_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_LIBM_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_EXACT_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_UNARY(cbrt) FALX_DETAIL_UNARY(cospi) FALX_DETAIL_UNARY(log) FALX_DETAIL_UNARY(rsqrt) FALX_DETAIL_UNARY(sinpi)
FALX_DETAIL_BINARY(nextafter)
FALX_DETAIL_OTHERS(float); FALX_DETAIL_OTHERS(double);
#undef FALX_DETAIL_INSTRUCTION
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_BINARY
#undef FALX_DETAIL_OTHERS
// clang-format on
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

namespace falx::detail::math {

template <class T> T frexp(T x, int* exponent) { return __spirv_ocl_frexp(x, exponent); }
template <class T> T lgamma_r(T x, int* sign) { return __spirv_ocl_lgamma_r(x, sign); }

inline sycl::half fma(sycl::half a, sycl::half b, sycl::half c) {
  const auto native = [](sycl::half x) { return __builtin_bit_cast(_Float16, x); };
  return __builtin_bit_cast(sycl::half, __builtin_elementwise_fma(native(a), native(b), native(c)));
}

template <class T> void sincos(T x, T* sine, T* cosine) {
  *sine = math::sin(x);
  *cosine = math::cos(x);
}

using native_bfloat16 = void;

/// OpenCL's own have no bounds at all, and one driver's are good for 11 bits.
namespace native {

using math::cos;
using math::exp;
using math::exp10;
using math::exp2;
using math::log;
using math::log10;
using math::log2;
using math::rsqrt;
using math::sin;
using math::sqrt;
using math::tan;
using math::tanh;

inline float divide(float x, float y) { return x / y; }
inline float recip(float x) { return 1 / x; }
inline float powr(float x, float y) { return math::pow(x, y); }

} // namespace native
} // namespace falx::detail::math
