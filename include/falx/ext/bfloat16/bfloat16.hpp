// sycl_ext_oneapi_bfloat16 and sycl_ext_oneapi_bfloat16_math_functions.
#pragma once

#include <falx/core/identities.hpp>
#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/half.hpp>
#include <falx/core/values/ieee.hpp>
#include <falx/kernel/builtins/define.hpp>
#include <falx/target/math.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#define SYCL_EXT_ONEAPI_BFLOAT16 1
#define SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS 1

namespace falx::detail {

template <class Native = math::native_bfloat16> constexpr std::uint16_t encode_bfloat16(float x) {
  if constexpr (!std::is_void_v<Native>) {
    if (!std::is_constant_evaluated()) return __builtin_bit_cast(std::uint16_t, static_cast<Native>(x));
  }
  const auto bits = std::bit_cast<std::uint32_t>(x);
  const bool is_nan = (bits & 0x7fff'ffffU) > 0x7f80'0000U;
  return static_cast<std::uint16_t>((is_nan ? bits | 0x40'0000U : bits + 0x7fffU + ((bits >> 16U) & 1U)) >> 16U);
}

template <class Native = math::native_bfloat16> constexpr float decode_bfloat16(std::uint16_t bits) {
  if constexpr (!std::is_void_v<Native>) {
    if (!std::is_constant_evaluated()) return static_cast<float>(__builtin_bit_cast(Native, bits));
  }
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits) << 16U);
}

} // namespace falx::detail

namespace sycl::ext::oneapi {

/// The upper half of a float. Conversions round to nearest, ties to even.
class bfloat16 {
public:
  bfloat16() = default;
  constexpr bfloat16(float x) : m_bits(falx::detail::encode_bfloat16(x)) {}
  constexpr bfloat16(half x) : bfloat16(static_cast<float>(x)) {}
  template <std::floating_point T> constexpr bfloat16(T x) : bfloat16(falx::detail::binary16::round_to_odd(x)) {}
  template <std::integral T> constexpr bfloat16(T x) : bfloat16(static_cast<double>(x)) {}

  constexpr operator float() const { return falx::detail::decode_bfloat16(m_bits); }

  FALX_DETAIL_NARROW_FLOAT_OPERATORS(bfloat16)

private:
  std::uint16_t m_bits;
};

} // namespace sycl::ext::oneapi

template <>
class std::numeric_limits<sycl::ext::oneapi::bfloat16>
    : public falx::detail::narrow_float_limits<sycl::ext::oneapi::bfloat16, 8> {};
template <>
struct std::hash<sycl::ext::oneapi::bfloat16> : falx::detail::narrow_float_hash<sycl::ext::oneapi::bfloat16> {};

namespace falx::detail {

template <operation Kind>
  requires KnownIdentity<Kind, float>
struct identity<Kind, sycl::ext::oneapi::bfloat16> : narrow_float_identity<Kind, sycl::ext::oneapi::bfloat16> {};

template <class X>
concept GenBfloat16 = std::is_same_v<element_t<X>, sycl::ext::oneapi::bfloat16>;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

using oneapi::bfloat16;

#define FALX_DETAIL_UNARY(name)                                                                                        \
  template <falx::detail::GenBfloat16 X> falx::detail::value_t<X> name(X x) {                                          \
    return falx::detail::elementwise<falx::detail::value_t<X>>([](float e) { return falx::detail::math::name(e); },    \
                                                               x);                                                     \
  }
#define FALX_DETAIL_BINARY(name)                                                                                       \
  template <falx::detail::GenBfloat16 X, falx::detail::SameValue<X> Y> falx::detail::value_t<X> name(X x, Y y) {       \
    return falx::detail::elementwise<falx::detail::value_t<X>>(                                                        \
        [](float a, float b) { return falx::detail::math::name(a, b); }, x, y);                                        \
  }
// clang-format off
FALX_DETAIL_UNARY(ceil) FALX_DETAIL_UNARY(cos) FALX_DETAIL_UNARY(exp) FALX_DETAIL_UNARY(exp2) FALX_DETAIL_UNARY(exp10)
FALX_DETAIL_UNARY(fabs) FALX_DETAIL_UNARY(floor) FALX_DETAIL_UNARY(log) FALX_DETAIL_UNARY(log2)
FALX_DETAIL_UNARY(log10) FALX_DETAIL_UNARY(rint) FALX_DETAIL_UNARY(rsqrt) FALX_DETAIL_UNARY(sin)
FALX_DETAIL_UNARY(sqrt) FALX_DETAIL_UNARY(trunc) FALX_DETAIL_BINARY(fmax) FALX_DETAIL_BINARY(fmin)
// clang-format on
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_BINARY

                template <falx::detail::GenBfloat16 X, falx::detail::SameValue<X> Y, falx::detail::SameValue<X> Z>
                falx::detail::value_t<X> fma(X a, Y b, Z c) {
  return falx::detail::elementwise<falx::detail::value_t<X>>(
      [](float x, float y, float z) { return falx::detail::math::fma(x, y, z); }, a, b, c);
}

template <falx::detail::GenBfloat16 X> falx::detail::mask_t<X> isnan(X x) {
  return falx::detail::elementwise_test<X>([](float e) { return falx::detail::ieee::is_nan(e); }, x);
}

} // namespace sycl::ext::oneapi::experimental
