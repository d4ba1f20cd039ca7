// sycl::half, the IEEE binary16 type.
#pragma once

#include <falx/core/values/binary16.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <type_traits>
#include <typeindex> // the smallest header that declares std::hash

namespace sycl::ext::oneapi {
class bfloat16;
} // namespace sycl::ext::oneapi

namespace falx::detail {

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

/// The type of `Narrow op T`: a floating-point `T` wins, an integer gives way.
template <class Narrow, class T> using mixed_result_t = std::conditional_t<std::is_floating_point_v<T>, T, Narrow>;

/// The operators of a floating-point type that computes in float. For + - * / the second rounding changes nothing,
/// so compilers use 16-bit instructions where there are any. Comparisons come with the conversion to float.
#define FALX_DETAIL_NARROW_FLOAT_OPERATOR(Narrow, op)                                                                  \
  friend constexpr Narrow operator op(Narrow x, Narrow y) { return static_cast<float>(x) op static_cast<float>(y); }   \
  template <falx::detail::Arithmetic T> friend constexpr auto operator op(Narrow x, T y) {                             \
    using result = falx::detail::mixed_result_t<Narrow, T>;                                                            \
    return static_cast<result>(x) op static_cast<result>(y);                                                           \
  }                                                                                                                    \
  template <falx::detail::Arithmetic T> friend constexpr auto operator op(T x, Narrow y) {                             \
    using result = falx::detail::mixed_result_t<Narrow, T>;                                                            \
    return static_cast<result>(x) op static_cast<result>(y);                                                           \
  }                                                                                                                    \
  constexpr Narrow& operator op## = (Narrow y) { return *this = *this op y; }                                          \
  template <falx::detail::Arithmetic T> constexpr Narrow& operator op## = (T y) { return *this = *this op y; }

#define FALX_DETAIL_NARROW_FLOAT_STEP(Narrow, op)                                                                      \
  constexpr Narrow& operator op##op() { return *this op## = 1; }                                                       \
  constexpr Narrow operator op##op(int) {                                                                              \
    const Narrow old = *this;                                                                                          \
    op##op(*this);                                                                                                     \
    return old;                                                                                                        \
  }

#define FALX_DETAIL_NARROW_FLOAT_OPERATORS(Narrow)                                                                     \
  FALX_DETAIL_NARROW_FLOAT_OPERATOR(Narrow, +)                                                                         \
  FALX_DETAIL_NARROW_FLOAT_OPERATOR(Narrow, -)                                                                         \
  FALX_DETAIL_NARROW_FLOAT_OPERATOR(Narrow, *)                                                                         \
  FALX_DETAIL_NARROW_FLOAT_OPERATOR(Narrow, /)                                                                         \
  FALX_DETAIL_NARROW_FLOAT_STEP(Narrow, +)                                                                             \
  FALX_DETAIL_NARROW_FLOAT_STEP(Narrow, -)                                                                             \
  constexpr Narrow operator+() const { return *this; }                                                                 \
  constexpr Narrow operator-() const { return -static_cast<float>(*this); }                                            \
  template <class Char, class Traits>                                                                                  \
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, Narrow x) {               \
    return out << static_cast<float>(x);                                                                               \
  }                                                                                                                    \
  template <class Char, class Traits>                                                                                  \
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, Narrow& x) {               \
    if (double wide = 0; in >> wide) x = wide;                                                                         \
    return in;                                                                                                         \
  }

/// What std::numeric_limits says of a 16-bit IEEE format with `Digits` significant bits.
template <class Narrow, int Digits> class narrow_float_limits {
  static constexpr unsigned m_unit = 1U << (Digits - 1U);
  static constexpr unsigned m_infinity = 0x8000U - m_unit;
  static constexpr int m_bias = (1 << (15 - Digits)) - 1;
  static constexpr Narrow from(unsigned bits) { return std::bit_cast<Narrow>(static_cast<std::uint16_t>(bits)); }
  static constexpr int decimal(int binary_digits) { return binary_digits * 30103 / 100000; }

public:
  static constexpr bool is_specialized = true;
  static constexpr bool is_signed = true;
  static constexpr bool is_integer = false;
  static constexpr bool is_exact = false;
  static constexpr bool has_infinity = true;
  static constexpr bool has_quiet_NaN = true;
  static constexpr bool has_signaling_NaN = true;
  static constexpr std::float_denorm_style has_denorm = std::denorm_present;
  static constexpr bool has_denorm_loss = false;
  static constexpr std::float_round_style round_style = std::round_to_nearest;
  static constexpr bool is_iec559 = Digits == 11;
  static constexpr bool is_bounded = true;
  static constexpr bool is_modulo = false;
  static constexpr int digits = Digits;
  static constexpr int digits10 = decimal(Digits - 1);
  static constexpr int max_digits10 = decimal(Digits) + 2;
  static constexpr int radix = 2;
  static constexpr int min_exponent = 2 - m_bias;
  static constexpr int min_exponent10 = decimal(1 - m_bias);
  static constexpr int max_exponent = m_bias + 1;
  static constexpr int max_exponent10 = decimal(m_bias + 1);
  static constexpr bool traps = false;
  static constexpr bool tinyness_before = false;

  static constexpr Narrow min() noexcept { return from(m_unit); }
  static constexpr Narrow max() noexcept { return from(m_infinity - 1); }
  static constexpr Narrow lowest() noexcept { return from(0x8000U + m_infinity - 1); }
  static constexpr Narrow epsilon() noexcept { return from((m_bias + 1 - Digits) * m_unit); }
  static constexpr Narrow round_error() noexcept { return from((m_bias - 1) * m_unit); }
  static constexpr Narrow infinity() noexcept { return from(m_infinity); }
  static constexpr Narrow quiet_NaN() noexcept { return from(m_infinity + (m_unit / 2)); }
  static constexpr Narrow signaling_NaN() noexcept { return from(m_infinity + (m_unit / 4)); }
  static constexpr Narrow denorm_min() noexcept { return from(1); }
};

/// Hashes a 16-bit float by its bits. The two zeros are equal, so they hash alike.
template <class Narrow> struct narrow_float_hash {
  std::size_t operator()(Narrow x) const noexcept { return x == 0 ? 0 : std::bit_cast<std::uint16_t>(x); }
};

} // namespace falx::detail

namespace sycl {

/// Two bytes that hold the number's IEEE bits, with every compiler and on every device.
class half {
public:
  half() = default;
  constexpr half(float x) : m_bits(falx::detail::binary16::encode(x)) {}
  template <std::floating_point T> constexpr half(T x) : m_bits(falx::detail::binary16::encode(x)) {}
  /// An integer that float cannot hold is beyond the range of half, so this rounds once.
  template <std::integral T> constexpr half(T x) : half(static_cast<float>(x)) {}

  template <std::same_as<ext::oneapi::bfloat16> T> constexpr half(T x) : half(static_cast<float>(x)) {}

  constexpr operator float() const { return falx::detail::binary16::decode(m_bits); }

  FALX_DETAIL_NARROW_FLOAT_OPERATORS(half)

private:
  std::uint16_t m_bits;
};

} // namespace sycl

template <> class std::numeric_limits<sycl::half> : public falx::detail::narrow_float_limits<sycl::half, 11> {};
template <> struct std::hash<sycl::half> : falx::detail::narrow_float_hash<sycl::half> {};
