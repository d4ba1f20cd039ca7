// The float and double functions that a target supplies, in falx::detail::math. They follow ISO C, Annex F.
//
//   those of the lists below
//   cbrt, cospi, log, sinpi, rsqrt, nextafter, and fma, which also takes half
//   ilogb(x), ldexp(x, int), frexp(x, int*), lgamma_r(x, int*), sincos(x, T* sine, T* cosine)
//
// falx::detail::math::native has faster, coarser float versions of: cos, divide, exp, exp2, exp10, log, log2, log10,
// powr, recip, rsqrt, sin, sqrt, tan, tanh. `native_bfloat16` is the hardware's bfloat16 type, or void.
#pragma once

#include <falx/core/config.hpp>

#include <cmath> // in both passes, so that unqualified calls resolve alike

// clang-format off
/// Functions that libm and libdevice both have, under the same name.
#define FALX_DETAIL_LIBM_UNARY(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cos) X(cosh) X(erf) X(erfc) X(exp) X(exp2) X(exp10) \
  X(expm1) X(log2) X(log10) X(log1p) X(logb) X(round) X(sin) X(sinh) X(tan) X(tanh) X(tgamma)
#define FALX_DETAIL_LIBM_BINARY(X) X(atan2) X(fdim) X(fmod) X(hypot) X(pow) X(remainder)
/// Functions that are one instruction on most targets.
#define FALX_DETAIL_EXACT_UNARY(X) X(ceil) X(fabs) X(floor) X(rint) X(sqrt) X(trunc)
#define FALX_DETAIL_EXACT_BINARY(X) X(copysign) X(fmax) X(fmin)
// clang-format on

#if FALX_DETAIL_GPU_PASS
#include <falx/target/nvptx/math.hpp>
#elif FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/math.hpp>
#else
#include <falx/target/cpu/math.hpp>
#endif
