// The math functions of the complex type, for one number and element-wise for an marray.
#pragma once

#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/marray.hpp>
#include <falx/ext/complex/complex.hpp>
#include <falx/ext/complex/elementary.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail::cplx {

using sycl::ext::oneapi::experimental::complex;

template <class X>
concept Real = Floating<X> || std::is_integral_v<X>;
template <class X>
concept Complex = sycl::ext::oneapi::experimental::is_gencomplex_v<X>;

/// Fails to substitute, where `complex<T>` would fail to compile, in a call such as `norm<int>(1)`.
template <Floating T> using valid_complex = complex<T>;

/// The floating-point type of a complex or real number. Integers count as double.
template <class X> struct precision : std::conditional<Floating<X>, X, double> {};
template <class T> struct precision<complex<T>> : std::type_identity<T> {};
template <class X> using precision_t = typename precision<X>::type;

template <class X, class Y>
using wider_t = std::conditional_t<(sizeof(precision_t<X>) < sizeof(precision_t<Y>)), precision_t<Y>, precision_t<X>>;

template <class T> parts<compute_t<T>> widen(const complex<T>& z) { return {z.real(), z.imag()}; }
template <class T> complex<T> narrow(parts<compute_t<T>> z) { return {static_cast<T>(z.re), static_cast<T>(z.im)}; }
template <class T> T narrow(compute_t<T> x) { return static_cast<T>(x); }

template <class T> T real(parts<T> z) { return z.re; }
template <class T> T imag(parts<T> z) { return z.im; }

/// Two arguments of which one at least is an marray, and the other an marray of that size or a scalar.
template <class X, class Y>
concept ArrayArguments =
    (Marray<X> && (!NonScalar<Y> || SameValue<Y, rebind_t<X, element_t<Y>>>)) || (Marray<Y> && !NonScalar<X>);

template <class X, class Y>
concept PowerArguments = (Complex<X> && (Complex<Y> || Real<Y>)) || (Real<X> && Complex<Y>);

template <class F, class X, class Y> auto for_elements(F f, const X& x, const Y& y) {
  using element = decltype(f(element_at(x, 0), element_at(y, 0)));
  return elementwise<rebind_t<std::conditional_t<Marray<X>, X, Y>, element>>(f, x, y);
}

} // namespace falx::detail::cplx

namespace sycl::ext::oneapi::experimental {

#define FALX_DETAIL_OF_COMPLEX(name)                                                                                   \
  template <class T> auto name(const falx::detail::cplx::valid_complex<T>& z) {                                        \
    return falx::detail::cplx::narrow<T>(falx::detail::cplx::name(falx::detail::cplx::widen(z)));                      \
  }                                                                                                                    \
  template <falx::detail::Floating T, std::size_t N> auto name(const marray<complex<T>, N>& z) {                       \
    using result = marray<decltype(experimental::name(z[0])), N>;                                                      \
    return falx::detail::elementwise<result>(FALX_DETAIL_LIFT(experimental::name), z);                                 \
  }
#define FALX_DETAIL_OF_ANY_NUMBER(name)                                                                                \
  FALX_DETAIL_OF_COMPLEX(name)                                                                                         \
  template <falx::detail::cplx::Real X> auto name(X x) {                                                               \
    using precision = falx::detail::cplx::precision_t<X>;                                                              \
    return experimental::name(complex<precision>(static_cast<precision>(x)));                                          \
  }                                                                                                                    \
  template <falx::detail::cplx::Real X, std::size_t N> auto name(const marray<X, N>& x) {                              \
    using result = marray<decltype(experimental::name(x[0])), N>;                                                      \
    return falx::detail::elementwise<result>(FALX_DETAIL_LIFT(experimental::name), x);                                 \
  }

// clang-format off
#define FALX_DETAIL_COMPLEX_FUNCTIONS(OfComplex, OfAnyNumber) \
  OfAnyNumber(real) OfAnyNumber(imag) OfAnyNumber(arg) OfAnyNumber(norm) OfAnyNumber(conj) OfAnyNumber(proj) \
  OfComplex(abs) OfComplex(exp) OfComplex(log) OfComplex(log10) OfComplex(sqrt) \
  OfComplex(sin) OfComplex(cos) OfComplex(tan) OfComplex(asin) OfComplex(acos) OfComplex(atan) \
  OfComplex(sinh) OfComplex(cosh) OfComplex(tanh) OfComplex(asinh) OfComplex(acosh) OfComplex(atanh)
// clang-format on

FALX_DETAIL_COMPLEX_FUNCTIONS(FALX_DETAIL_OF_COMPLEX, FALX_DETAIL_OF_ANY_NUMBER)
#undef FALX_DETAIL_OF_COMPLEX
#undef FALX_DETAIL_OF_ANY_NUMBER

// An unnamed first parameter lets a caller name the precision, as in `pow<float>(z, w)`.

template <class = void, class X, class Y>
  requires falx::detail::cplx::PowerArguments<X, Y>
auto pow(const X& base, const Y& exponent) {
  namespace cplx = falx::detail::cplx;
  using precision = cplx::wider_t<X, Y>;
  return cplx::narrow<precision>(
      cplx::pow(cplx::widen(complex<precision>(base)), cplx::widen(complex<precision>(exponent))));
}

template <class = void, class X, falx::detail::cplx::ArrayArguments<X> Y>
  requires falx::detail::cplx::PowerArguments<falx::detail::element_t<X>, falx::detail::element_t<Y>>
auto pow(const X& base, const Y& exponent) {
  return falx::detail::cplx::for_elements(FALX_DETAIL_LIFT(experimental::pow), base, exponent);
}

template <falx::detail::Floating T> complex<T> polar(T rho, std::type_identity_t<T> theta = T{}) {
  using wide = falx::detail::compute_t<T>;
  const auto turn = falx::detail::cplx::unit(wide{theta});
  return falx::detail::cplx::narrow<T>(
      falx::detail::cplx::parts<wide>{wide{rho} * turn.re, falx::detail::cplx::times(wide{rho}, turn.im)});
}

template <class = void, falx::detail::GenFloat X, falx::detail::GenFloat Y = falx::detail::element_t<X>>
  requires falx::detail::cplx::ArrayArguments<X, Y>
auto polar(const X& rho, const Y& theta = Y{}) {
  return falx::detail::cplx::for_elements(FALX_DETAIL_LIFT(experimental::polar), rho, theta);
}

} // namespace sycl::ext::oneapi::experimental
