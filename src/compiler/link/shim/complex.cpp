// C's complex functions, which std::complex calls. Real functions become calls of libdevice in the device link.

namespace {

#define FALX_DETAIL_REAL(name)                                                                                         \
  template <class T, class... More> T name(T x, More... more) {                                                        \
    if constexpr (sizeof(T) == sizeof(float))                                                                          \
      return __builtin_##name##f(x, more...);                                                                          \
    else                                                                                                               \
      return __builtin_##name(x, more...);                                                                             \
  }
FALX_DETAIL_REAL(asinh)
FALX_DETAIL_REAL(atan2)
FALX_DETAIL_REAL(copysign)
FALX_DETAIL_REAL(cos)
FALX_DETAIL_REAL(cosh)
FALX_DETAIL_REAL(exp)
FALX_DETAIL_REAL(fabs)
FALX_DETAIL_REAL(fma)
FALX_DETAIL_REAL(fmax)
FALX_DETAIL_REAL(fmin)
FALX_DETAIL_REAL(hypot)
FALX_DETAIL_REAL(ilogb)
FALX_DETAIL_REAL(ldexp)
FALX_DETAIL_REAL(log)
FALX_DETAIL_REAL(log1p)
FALX_DETAIL_REAL(sin)
FALX_DETAIL_REAL(sinh)
FALX_DETAIL_REAL(sqrt)
#undef FALX_DETAIL_REAL

template <class T> constexpr T infinity = __builtin_inff();
template <class T> constexpr T half_pi = T(1.57079632679489661923);

/// Beyond it squares may overflow, and 1 is nothing beside it.
template <class T> constexpr T huge = T(sizeof(T) == sizeof(float) ? 1e18 : 1e150);

template <class T> struct complex {
  T re, im;
};

template <class T> complex<T> times_i(complex<T> z) { return {-z.im, z.re}; }
template <class T> complex<T> over_i(complex<T> z) { return {z.im, -z.re}; }
template <class T> bool is_infinite(complex<T> z) { return __builtin_isinf(z.re) || __builtin_isinf(z.im); }
template <class T> bool is_finite(complex<T> z) { return __builtin_isfinite(z.re) && __builtin_isfinite(z.im); }
template <class T> bool is_lost(complex<T> z) { return __builtin_isnan(z.re) && __builtin_isnan(z.im); }
template <class T> complex<T> scaled(complex<T> z, int power) { return {ldexp(z.re, power), ldexp(z.im, power)}; }
template <class T> T largest_part(complex<T> z) { return fmax(fabs(z.re), fabs(z.im)); }

/// Where an infinite number points, in parts of 0 and 1; a finite number with 0 for NaN.
template <class T> complex<T> direction(complex<T> z) {
  const auto part = [&](T x) {
    return __builtin_isinf(x) ? copysign(T(1), x) : is_infinite(z) || __builtin_isnan(x) ? copysign(T(0), x) : x;
  };
  return {part(z.re), part(z.im)};
}

template <class T> complex<T> product(complex<T> a, complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// An infinite operand gives an infinite product, as C asks, where the plain formula gives NaN.
template <class T> complex<T> multiply(complex<T> a, complex<T> b) {
  const complex<T> plain = product(a, b);
  if (!is_lost(plain) || !(is_infinite(a) || is_infinite(b))) return plain;
  const complex<T> way = product(direction(a), direction(b));
  return {infinity<T> * way.re, infinity<T> * way.im};
}

template <class T> complex<T> divide(complex<T> a, complex<T> b) {
  if (b.re == 0 && b.im == 0) return {copysign(infinity<T>, b.re) * a.re, copysign(infinity<T>, b.re) * a.im};
  if (!is_finite(a) || !is_finite(b)) {
    const T size = is_infinite(a) && is_finite(b)   ? infinity<T>
                   : is_finite(a) && is_infinite(b) ? 0
                                                    : __builtin_nanf("");
    const complex<T> way = product(direction(a), direction(complex<T>{b.re, -b.im}));
    return {size * way.re, size * way.im};
  }
  // Both are brought near 1 by powers of two, so that only the result can overflow.
  const int up = largest_part(a) == 0 ? 0 : ilogb(largest_part(a));
  const int down = ilogb(largest_part(b));
  a = scaled(a, -up);
  b = scaled(b, -down);
  const T norm = b.re * b.re + b.im * b.im;
  const complex<T> top = product(a, {b.re, -b.im});
  return scaled(complex<T>{top.re / norm, top.im / norm}, up - down);
}

template <class T> complex<T> complex_exp(complex<T> z) {
  if (z.im == 0) return {exp(z.re), z.im};
  if (z.re == -infinity<T> && !__builtin_isfinite(z.im)) return {0, 0};
  if (z.re < 80) return {exp(z.re) * cos(z.im), exp(z.re) * sin(z.im)};
  const T root = exp(z.re / 2); // the size may overflow where its parts do not
  return {root * cos(z.im) * root, root * sin(z.im) * root};
}

template <class T> complex<T> complex_log(complex<T> z) {
  const T large = largest_part(z);
  const T small = fmin(fabs(z.re), fabs(z.im));
  const T angle = atan2(z.im, z.re);
  if (is_finite(z) && large > T(0.5) && large < 2)
    return {log1p(fma(small, small, fma(large, large, T(-1)))) / 2, angle};
  if (large > huge<T>) return {log(hypot(z.re / 2, z.im / 2)) + log(T(2)), angle};
  return {log(hypot(z.re, z.im)), angle};
}

template <class T> complex<T> complex_sqrt(complex<T> z) {
  if (__builtin_isinf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const int power = largest_part(z) > huge<T> ? -1 : largest_part(z) < 1 / huge<T> ? 32 : 0;
  const complex<T> near = scaled(z, 2 * power);
  const T large = ldexp(sqrt((fabs(near.re) + hypot(near.re, near.im)) / 2), -power);
  const T small = fabs(z.im) / (2 * large);
  return z.re >= 0 ? complex<T>{large, copysign(small, z.im)} : complex<T>{small, copysign(large, z.im)};
}

/// A product in which an exact zero wins over infinity.
template <class T> T weighted(T size, T weight) { return weight == 0 ? weight * copysign(T(1), size) : size * weight; }

template <class T> complex<T> complex_sinh(complex<T> z) {
  return {weighted(sinh(z.re), cos(z.im)), weighted(cosh(z.re), sin(z.im))};
}

template <class T> complex<T> complex_cosh(complex<T> z) {
  return {weighted(cosh(z.re), cos(z.im)), weighted(sinh(z.re), sin(z.im))};
}

template <class T> complex<T> complex_tanh(complex<T> z) {
  const T sine = sin(z.im);
  const T cosine = cos(z.im);
  if (fabs(z.re) > 20) return {copysign(T(1), z.re), 4 * sine * cosine * exp(-2 * fabs(z.re))};
  const T stretch = sinh(z.re);
  const T norm = stretch * stretch + cosine * cosine;
  return {stretch * cosh(z.re) / norm, sine * cosine / norm};
}

// The inverse functions are written with the roots of 1 - z and 1 + z, which keeps the sides of their cuts apart.

template <class T> complex<T> complex_asin(complex<T> z) {
  if (largest_part(z) > huge<T>) return {atan2(z.re, fabs(z.im)), copysign(complex_log(z).re + log(T(2)), z.im)};
  const complex<T> a = complex_sqrt(complex<T>{1 - z.re, -z.im});
  const complex<T> b = complex_sqrt(complex<T>{1 + z.re, z.im});
  return {atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re)};
}

template <class T> complex<T> complex_acos(complex<T> z) {
  if (largest_part(z) > huge<T>) return {atan2(fabs(z.im), z.re), -complex_asin(z).im};
  const complex<T> a = complex_sqrt(complex<T>{1 - z.re, -z.im});
  const complex<T> b = complex_sqrt(complex<T>{1 + z.re, z.im});
  return {2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re)};
}

template <class T> complex<T> complex_acosh(complex<T> z) {
  const complex<T> turned = complex_acos(z);
  return {fabs(turned.im), copysign(turned.re, z.im)};
}

template <class T> complex<T> complex_atanh(complex<T> z) {
  if (largest_part(z) > huge<T>) return {divide(complex<T>{1, 0}, z).re, copysign(half_pi<T>, z.im)};
  const T x = fabs(z.re);
  const T stretch = log1p(4 * x / ((1 - x) * (1 - x) + z.im * z.im)) / 4;
  return {copysign(stretch, z.re), atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
}

template <class T> complex<T> complex_pow(complex<T> base, complex<T> exponent) {
  return complex_exp(multiply(exponent, complex_log(base)));
}

template <class T> complex<T> complex_proj(complex<T> z) {
  return is_infinite(z) ? complex<T>{infinity<T>, copysign(T(0), z.im)} : z;
}

template <class T> complex<T> complex_sin(complex<T> z) { return over_i(complex_sinh(times_i(z))); }
template <class T> complex<T> complex_cos(complex<T> z) { return complex_cosh(times_i(z)); }
template <class T> complex<T> complex_tan(complex<T> z) { return over_i(complex_tanh(times_i(z))); }
template <class T> complex<T> complex_asinh(complex<T> z) { return over_i(complex_asin(times_i(z))); }
template <class T> complex<T> complex_atan(complex<T> z) { return over_i(complex_atanh(times_i(z))); }

complex<float> parts(_Complex float z) { return {__real__ z, __imag__ z}; }
complex<double> parts(_Complex double z) { return {__real__ z, __imag__ z}; }
template <class T> auto whole(complex<T> z) { return __builtin_complex(z.re, z.im); }

} // namespace

#define FALX_DETAIL_UNARY(T, name, suffix)                                                                             \
  _Complex T c##name##suffix(_Complex T z) { return whole(complex_##name(parts(z))); }

// clang-format off
#define FALX_DETAIL_COMPLEX(T, suffix, mode)                                                                           \
  _Complex T __mul##mode##3(T a, T b, T c, T d) { return whole(multiply<T>({a, b}, {c, d})); }                         \
  _Complex T __div##mode##3(T a, T b, T c, T d) { return whole(divide<T>({a, b}, {c, d})); }                           \
  _Complex T cpow##suffix(_Complex T z, _Complex T w) { return whole(complex_pow(parts(z), parts(w))); }               \
  T cabs##suffix(_Complex T z) { return hypot(parts(z).re, parts(z).im); }                                             \
  T carg##suffix(_Complex T z) { return atan2(parts(z).im, parts(z).re); }                                             \
  FALX_DETAIL_UNARY(T, exp, suffix)   FALX_DETAIL_UNARY(T, log, suffix)   FALX_DETAIL_UNARY(T, sqrt, suffix)           \
  FALX_DETAIL_UNARY(T, sin, suffix)   FALX_DETAIL_UNARY(T, cos, suffix)   FALX_DETAIL_UNARY(T, tan, suffix)            \
  FALX_DETAIL_UNARY(T, sinh, suffix)  FALX_DETAIL_UNARY(T, cosh, suffix)  FALX_DETAIL_UNARY(T, tanh, suffix)           \
  FALX_DETAIL_UNARY(T, asin, suffix)  FALX_DETAIL_UNARY(T, acos, suffix)  FALX_DETAIL_UNARY(T, atan, suffix)           \
  FALX_DETAIL_UNARY(T, asinh, suffix) FALX_DETAIL_UNARY(T, acosh, suffix) FALX_DETAIL_UNARY(T, atanh, suffix)          \
  FALX_DETAIL_UNARY(T, proj, suffix)
// clang-format on

extern "C" {
FALX_DETAIL_COMPLEX(float, f, sc)
FALX_DETAIL_COMPLEX(double, , dc)
}
