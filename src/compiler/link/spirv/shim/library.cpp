// The C library for SPIR-V, less what is one instruction of OpenCL's set. Only a device pass gives pointers the generic
// address space, so this is compiled as one, and every function is marked to be emitted.

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-suspicious-include)
#define FALX_DETAIL_DECLARE(T)                                                                                         \
  T __spirv_ocl_frexp(T, int*);                                                                                        \
  T __spirv_ocl_ldexp(T, int);                                                                                         \
  T __spirv_ocl_lgamma_r(T, int*);                                                                                     \
  T __spirv_ocl_modf(T, T*);                                                                                           \
  T __spirv_ocl_remquo(T, T, int*);
FALX_DETAIL_DECLARE(float)
FALX_DETAIL_DECLARE(double)
extern "C" int printf(const char* format, ...);

#pragma clang attribute push([[clang::sycl_external]], apply_to = function)

#include "compiler/link/shim/failures.cpp"
#include "compiler/link/shim/integers.cpp"
#include "compiler/link/shim/strings.cpp"

#define FALX_DETAIL_REAL(T, f)                                                                                         \
  T frexp##f(T x, int* exponent) { return __spirv_ocl_frexp(x, exponent); }                                            \
  T lgamma##f##_r(T x, int* sign) { return __spirv_ocl_lgamma_r(x, sign); }                                            \
  T modf##f(T x, T* whole) { return __spirv_ocl_modf(x, whole); }                                                      \
  T remquo##f(T x, T y, int* quotient) { return __spirv_ocl_remquo(x, y, quotient); }                                  \
  T scalbln##f(T x, long n) { return __spirv_ocl_ldexp(x, n < -4096 ? -4096 : n > 4096 ? 4096 : int(n)); }             \
  T nan##f(const char*) { return __builtin_nan##f(""); }                                                               \
  void sincos##f(T x, T* sine, T* cosine) {                                                                            \
    *sine = __builtin_elementwise_sin(x);                                                                              \
    *cosine = __builtin_elementwise_cos(x);                                                                            \
  }                                                                                                                    \
  long lround##f(T x) { return long(__builtin_elementwise_round(x)); }                                                 \
  long lrint##f(T x) { return long(__builtin_elementwise_rint(x)); }                                                   \
  long long llround##f(T x) { return lround##f(x); }                                                                   \
  long long llrint##f(T x) { return lrint##f(x); }

extern "C" {
FALX_DETAIL_REAL(float, f)
FALX_DETAIL_REAL(double, )

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }
int puts(const char* text) { return printf("%s\n", text); }
int putchar(int letter) { return printf("%c", letter) < 0 ? -1 : letter; }
}

#pragma clang attribute pop
// NOLINTEND(bugprone-reserved-identifier,bugprone-suspicious-include)
