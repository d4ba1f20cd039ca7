// The complex type of sycl_ext_oneapi_complex, and the known identities of it and of std::complex.
#pragma once

#include <falx/core/functional.hpp>
#include <falx/core/values/elementwise.hpp>
#include <falx/ext/complex/arithmetic.hpp>
#include <falx/kernel/builtins/define.hpp>

#include <complex>
#include <concepts>
#include <iosfwd>
#include <type_traits>

namespace sycl {
class stream;
} // namespace sycl

namespace sycl::ext::oneapi::experimental {

/// Laid out like `std::complex<T>`. Half is computed in float.
template <class T> class complex {
  static_assert(falx::detail::Floating<T>, "the SYCL complex type takes sycl::half, float or double");
  using parts = falx::detail::cplx::parts<falx::detail::compute_t<T>>;

public:
  using value_type = T;

  constexpr complex(T re = T{}, T im = T{}) : m_real(re), m_imag(im) {}
  template <class X>
  constexpr complex(const complex<X>& z) : complex(static_cast<T>(z.real()), static_cast<T>(z.imag())) {}
  template <falx::detail::Floating X>
  constexpr complex(const std::complex<X>& z) : complex(static_cast<T>(z.real()), static_cast<T>(z.imag())) {}

  template <falx::detail::Floating X> constexpr operator std::complex<X>() const {
    return {static_cast<X>(m_real), static_cast<X>(m_imag)};
  }

  [[nodiscard]] constexpr T real() const { return m_real; }
  [[nodiscard]] constexpr T imag() const { return m_imag; }
  constexpr void real(T value) { m_real = value; }
  constexpr void imag(T value) { m_imag = value; }

  constexpr complex& operator=(T re) { return *this = complex(re); }

  friend constexpr complex operator+(const complex& z) { return z; }
  friend constexpr complex operator-(const complex& z) { return {-z.m_real, -z.m_imag}; }

  // A real operand has no imaginary part, not even a zero: it changes no sign and meets no infinity.
  friend constexpr complex operator+(const complex& z, const complex& w) {
    return {z.m_real + w.m_real, z.m_imag + w.m_imag};
  }
  friend constexpr complex operator+(const complex& z, T x) { return {z.m_real + x, z.m_imag}; }
  friend constexpr complex operator+(T x, const complex& z) { return z + x; }
  friend constexpr complex operator-(const complex& z, const complex& w) {
    return {z.m_real - w.m_real, z.m_imag - w.m_imag};
  }
  friend constexpr complex operator-(const complex& z, T x) { return {z.m_real - x, z.m_imag}; }
  friend constexpr complex operator-(T x, const complex& z) { return {x - z.m_real, -z.m_imag}; }
  friend constexpr complex operator*(const complex& z, const complex& w) {
    return narrow(falx::detail::cplx::multiply(z.widen(), w.widen()));
  }
  friend constexpr complex operator*(const complex& z, T x) { return {z.m_real * x, z.m_imag * x}; }
  friend constexpr complex operator*(T x, const complex& z) { return z * x; }
  friend constexpr complex operator/(const complex& z, const complex& w) {
    return narrow(falx::detail::cplx::divide(z.widen(), w.widen()));
  }
  friend constexpr complex operator/(const complex& z, T x) { return {z.m_real / x, z.m_imag / x}; }
  friend constexpr complex operator/(T x, const complex& z) { return complex(x) / z; }

#define FALX_DETAIL_COMPOUND(op)                                                                                       \
  constexpr complex& operator op## = (const complex& w) { return *this = *this op w; }                                 \
  constexpr complex& operator op## = (T x) { return *this = *this op x; }
  FALX_DETAIL_COMPOUND(+)
  FALX_DETAIL_COMPOUND(-)
  FALX_DETAIL_COMPOUND(*)
  FALX_DETAIL_COMPOUND(/)
#undef FALX_DETAIL_COMPOUND

  friend constexpr bool operator==(const complex& z, const complex& w) {
    return z.m_real == w.m_real && z.m_imag == w.m_imag;
  }
  friend constexpr bool operator==(const complex& z, T x) { return z == complex(x); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const complex& z) {
    return out << std::complex<falx::detail::compute_t<T>>(z.m_real, z.m_imag);
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, complex& z) {
    if (std::complex<falx::detail::compute_t<T>> value; in >> value) z = complex(value);
    return in;
  }

  template <std::same_as<sycl::stream> Stream> friend const Stream& operator<<(const Stream& out, const complex& z) {
    return out << "(" << z.m_real << "," << z.m_imag << ")";
  }

private:
  [[nodiscard]] constexpr parts widen() const { return {m_real, m_imag}; }
  static constexpr complex narrow(parts z) { return {static_cast<T>(z.re), static_cast<T>(z.im)}; }

  T m_real;
  T m_imag;
};

template <class T> struct is_genfloat : std::bool_constant<falx::detail::Floating<T>> {};
template <class T> inline constexpr bool is_genfloat_v = is_genfloat<T>::value;

template <class T> struct is_gencomplex : std::false_type {};
template <class T> struct is_gencomplex<complex<T>> : is_genfloat<T> {};
template <class T> inline constexpr bool is_gencomplex_v = is_gencomplex<T>::value;

template <class T> struct is_mgencomplex : std::false_type {};
template <class T, std::size_t N> struct is_mgencomplex<marray<T, N>> : is_gencomplex<T> {};
template <class T> inline constexpr bool is_mgencomplex_v = is_mgencomplex<T>::value;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

template <operation Kind>
concept FieldOperation = Kind == operation::plus || Kind == operation::multiplies;

template <operation Kind, class Complex> struct complex_identity {
  static constexpr Complex value{Kind == operation::plus ? 0.0F : 1.0F, 0.0F};
};

template <operation Kind, Floating T>
  requires FieldOperation<Kind>
struct identity<Kind, sycl::ext::oneapi::experimental::complex<T>>
    : complex_identity<Kind, sycl::ext::oneapi::experimental::complex<T>> {};

template <operation Kind, class T>
  requires FieldOperation<Kind> && (Floating<T> || std::is_floating_point_v<T>)
struct identity<Kind, std::complex<T>> : complex_identity<Kind, std::complex<T>> {};

} // namespace falx::detail
