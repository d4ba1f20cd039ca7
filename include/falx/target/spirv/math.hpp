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
  T __spirv_ocl_lgamma_r(T, int*);
#define FALX_DETAIL_NATIVE(name)                                                                                       \
  [[gnu::const]] float __spirv_ocl_native_##name(float);                                                               \
  namespace falx::detail::math::native {                                                                               \
  inline float name(float x) { return __spirv_ocl_native_##name(x); }                                                  \
  }
// clang-format off
FALX_DETAIL_LIBM_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_EXACT_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_LIBM_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_EXACT_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_UNARY(cbrt) FALX_DETAIL_UNARY(cospi) FALX_DETAIL_UNARY(log) FALX_DETAIL_UNARY(rsqrt) FALX_DETAIL_UNARY(sinpi)
FALX_DETAIL_BINARY(nextafter)
FALX_DETAIL_OTHERS(float) FALX_DETAIL_OTHERS(double)
FALX_DETAIL_NATIVE(cos) FALX_DETAIL_NATIVE(exp) FALX_DETAIL_NATIVE(exp2) FALX_DETAIL_NATIVE(exp10)
FALX_DETAIL_NATIVE(log) FALX_DETAIL_NATIVE(log2) FALX_DETAIL_NATIVE(log10) FALX_DETAIL_NATIVE(recip)
FALX_DETAIL_NATIVE(rsqrt) FALX_DETAIL_NATIVE(sin) FALX_DETAIL_NATIVE(sqrt) FALX_DETAIL_NATIVE(tan)
#undef FALX_DETAIL_INSTRUCTION
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_BINARY
#undef FALX_DETAIL_OTHERS
#undef FALX_DETAIL_NATIVE

[[gnu::const]] float __spirv_ocl_native_divide(float, float);
[[gnu::const]] float __spirv_ocl_native_powr(float, float);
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

namespace native {

inline float divide(float x, float y) { return __spirv_ocl_native_divide(x, y); }
inline float powr(float x, float y) { return __spirv_ocl_native_powr(x, y); }
inline float tanh(float x) { return math::tanh(x); }

} // namespace native
} // namespace falx::detail::math
