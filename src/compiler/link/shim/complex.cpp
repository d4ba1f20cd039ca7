// C's complex functions, which std::complex calls, by the formulas of SYCL's complex type.
// This file is compiled as a device pass is, which emits only what is marked and what that calls.
#include <falx/ext/complex/elementary.hpp>

namespace {

namespace cplx = falx::detail::cplx;

cplx::parts<float> parts(_Complex float z) { return {__real__ z, __imag__ z}; }
cplx::parts<double> parts(_Complex double z) { return {__real__ z, __imag__ z}; }
template <class T> auto whole(cplx::parts<T> z) { return __builtin_complex(z.re, z.im); }

} // namespace

#define FALX_DETAIL_EMITTED extern "C" [[clang::sycl_external]]

#define FALX_DETAIL_UNARY(T, name, suffix)                                                                             \
  FALX_DETAIL_EMITTED _Complex T c##name##suffix(_Complex T z) { return whole(cplx::name(parts(z))); }

// clang-format off
#define FALX_DETAIL_COMPLEX(T, suffix, mode)                                                                           \
  FALX_DETAIL_EMITTED _Complex T __mul##mode##3(T a, T b, T c, T d) { return whole(cplx::multiply<T>({a, b}, {c, d})); } \
  FALX_DETAIL_EMITTED _Complex T __div##mode##3(T a, T b, T c, T d) { return whole(cplx::divide<T>({a, b}, {c, d})); } \
  FALX_DETAIL_EMITTED _Complex T cpow##suffix(_Complex T z, _Complex T w) { return whole(cplx::pow(parts(z), parts(w))); } \
  FALX_DETAIL_EMITTED T cabs##suffix(_Complex T z) { return cplx::abs(parts(z)); }                                     \
  FALX_DETAIL_EMITTED T carg##suffix(_Complex T z) { return cplx::arg(parts(z)); }                                     \
  FALX_DETAIL_UNARY(T, exp, suffix)   FALX_DETAIL_UNARY(T, log, suffix)   FALX_DETAIL_UNARY(T, sqrt, suffix)           \
  FALX_DETAIL_UNARY(T, sin, suffix)   FALX_DETAIL_UNARY(T, cos, suffix)   FALX_DETAIL_UNARY(T, tan, suffix)            \
  FALX_DETAIL_UNARY(T, sinh, suffix)  FALX_DETAIL_UNARY(T, cosh, suffix)  FALX_DETAIL_UNARY(T, tanh, suffix)           \
  FALX_DETAIL_UNARY(T, asin, suffix)  FALX_DETAIL_UNARY(T, acos, suffix)  FALX_DETAIL_UNARY(T, atan, suffix)           \
  FALX_DETAIL_UNARY(T, asinh, suffix) FALX_DETAIL_UNARY(T, acosh, suffix) FALX_DETAIL_UNARY(T, atanh, suffix)          \
  FALX_DETAIL_UNARY(T, proj, suffix)
// clang-format on

FALX_DETAIL_COMPLEX(float, f, sc)
FALX_DETAIL_COMPLEX(double, , dc)
