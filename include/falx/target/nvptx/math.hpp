// Math on the GPU: libdevice, which falx++ links, and single instructions.
// Included by falx/target/math.hpp, which holds the lists.
#pragma once

#include <falx/core/values/half.hpp>
#include <falx/target/architecture.hpp>

namespace falx::detail::math {

#define FALX_DETAIL_UNARY(name)                                                                                        \
  extern "C" float __nv_##name##f(float);                                                                              \
  extern "C" double __nv_##name(double);                                                                               \
  inline float name(float x) { return __nv_##name##f(x); }                                                             \
  inline double name(double x) { return __nv_##name(x); }
#define FALX_DETAIL_BINARY_WITH(name, FloatSecond, DoubleSecond)                                                       \
  extern "C" float __nv_##name##f(float, FloatSecond);                                                                 \
  extern "C" double __nv_##name(double, DoubleSecond);                                                                 \
  inline float name(float x, FloatSecond y) { return __nv_##name##f(x, y); }                                           \
  inline double name(double x, DoubleSecond y) { return __nv_##name(x, y); }
#define FALX_DETAIL_BINARY(name) FALX_DETAIL_BINARY_WITH(name, float, double)
FALX_DETAIL_LIBM_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_UNARY(cbrt)
FALX_DETAIL_UNARY(cospi)
FALX_DETAIL_UNARY(lgamma)
FALX_DETAIL_UNARY(log)
FALX_DETAIL_UNARY(rsqrt)
FALX_DETAIL_UNARY(sinpi)
FALX_DETAIL_LIBM_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_BINARY(nextafter)
FALX_DETAIL_BINARY_WITH(frexp, int*, int*)
FALX_DETAIL_BINARY_WITH(ldexp, int, int)
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_BINARY
#undef FALX_DETAIL_BINARY_WITH

extern "C" {
int __nv_ilogbf(float);
int __nv_ilogb(double);
void __nv_sincosf(float, float*, float*);
void __nv_sincos(double, double*, double*);
}

template <class T> T ceil(T x) { return __builtin_elementwise_ceil(x); }
template <class T> T fabs(T x) { return __builtin_elementwise_abs(x); }
template <class T> T floor(T x) { return __builtin_elementwise_floor(x); }
template <class T> T rint(T x) { return __builtin_elementwise_roundeven(x); }
template <class T> T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T trunc(T x) { return __builtin_elementwise_trunc(x); }
template <class T> T copysign(T x, T y) { return __builtin_elementwise_copysign(x, y); }
template <class T> T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }
template <class T> T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); }
template <class T> T fma(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }

inline sycl::half fma(sycl::half a, sycl::half b, sycl::half c) {
  const auto native = [](sycl::half x) { return __builtin_bit_cast(_Float16, x); };
  return __builtin_bit_cast(sycl::half, __builtin_elementwise_fma(native(a), native(b), native(c)));
}

inline int ilogb(float x) { return __nv_ilogbf(x); }
inline int ilogb(double x) { return __nv_ilogb(x); }
inline void sincos(float x, float* sine, float* cosine) { __nv_sincosf(x, sine, cosine); }
inline void sincos(double x, double* sine, double* cosine) { __nv_sincos(x, sine, cosine); }

/// The gamma function is negative at -0 and between an odd negative integer and the next integer above.
template <class T> T lgamma_r(T x, int* sign) {
  const T below = math::floor(x);
  const bool negative = x == 0 ? __builtin_signbit(x) : x < 0 && x != below && math::floor(below / 2) * 2 != below;
  *sign = negative ? -1 : 1;
  return math::lgamma(x);
}

using native_bfloat16 = __bf16;

namespace native {

inline float cos(float x) { return __nvvm_cos_approx_ftz_f(x); }
inline float divide(float x, float y) { return __nvvm_div_approx_ftz_f(x, y); }
inline float exp2(float x) { return __nvvm_ex2_approx_ftz_f(x); }
inline float log2(float x) { return __nvvm_lg2_approx_ftz_f(x); }
inline float rsqrt(float x) { return __nvvm_rsqrt_approx_ftz_f(x); }
inline float sin(float x) { return __nvvm_sin_approx_ftz_f(x); }
inline float sqrt(float x) { return __nvvm_sqrt_approx_ftz_f(x); }

inline float exp(float x) { return exp2(x * 1.44269504F); }
inline float exp10(float x) { return exp2(x * 3.32192809F); }
inline float log(float x) { return log2(x) * 0.693147181F; }
inline float log10(float x) { return log2(x) * 0.301029996F; }
inline float powr(float x, float y) { return exp2(y * log2(x)); }
inline float recip(float x) { return __nvvm_rcp_approx_ftz_f(x); }
inline float tan(float x) { return divide(sin(x), cos(x)); }

inline float tanh(float x) {
  if constexpr (target::compute_capability < 75)
    return math::tanh(x);
  else
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

} // namespace native
} // namespace falx::detail::math
