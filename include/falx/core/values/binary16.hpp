// Conversions between the bits of an IEEE binary16 number and float or double. All round to nearest, ties to even.
#pragma once

#include <falx/core/config.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

namespace falx::detail::binary16 {

// Without conversion instructions `_Float16` calls the compiler's library, which is slower than the code below and
// stops vectorisation. `native` is void where the compiler has no such type.
#if defined(__aarch64__) && !defined(__clang__)
using native = __fp16; // GCC 12 has the other name only in C
#elif defined(__FLT16_MAX__)
__extension__ using native = _Float16;
#else
using native = void;
#endif

#if defined(__F16C__) || defined(__ARM_FP16_FORMAT_IEEE)
inline constexpr bool has_instructions = !std::is_void_v<native>;
#else
inline constexpr bool has_instructions = target::narrows_double_to_half;
#endif

inline constexpr std::uint16_t sign_bit = 0x8000;
inline constexpr std::uint16_t infinity = 0x7c00;

/// Narrows `x` so that a second rounding, to at most 22 bits, gives what one rounding of `x` would have given.
template <class Wide> constexpr float round_to_odd(Wide x) {
  const auto nearest = static_cast<float>(x);
  const bool above = nearest > x;
  if (!above && !(nearest < x)) return nearest;
  const bool away_from_zero = above == (x > 0);
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(nearest) - (away_from_zero ? 1U : 0U)) | 1U);
}

constexpr std::uint16_t encode_in_software(float x) {
  const auto bits = std::bit_cast<std::uint32_t>(x);
  const std::uint32_t magnitude = bits & 0x7fff'ffffU;
  std::uint32_t result = 0;
  if (magnitude > 0x7f80'0000U) {
    result = 0x7e00U | ((magnitude >> 13U) & 0x3ffU);
  } else if (magnitude >= 0x4780'0000U) {
    result = infinity;
  } else if (magnitude < 0x3880'0000U) {
    // Floats next to 0.5 are 2^-24 apart, as subnormal halves are, so the addition does the rounding.
    result = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3f00'0000U;
  } else {
    result = (magnitude - 0x3800'0000U + 0xfffU + ((magnitude >> 13U) & 1U)) >> 13U;
  }
  return static_cast<std::uint16_t>(result | ((bits >> 16U) & sign_bit));
}

constexpr float decode_in_software(std::uint16_t bits) {
  const std::uint32_t magnitude = bits & 0x7fffU;
  std::uint32_t result = (magnitude << 13U) + (magnitude >= infinity ? 0x7000'0000U : 0x3800'0000U);
  if (magnitude < 0x400U) result = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  return std::bit_cast<float>(result | (static_cast<std::uint32_t>(bits & sign_bit) << 16U));
}

template <class Float, class Native = native> FALX_DETAIL_INLINE constexpr std::uint16_t encode(Float x) {
  constexpr bool is_float = std::is_same_v<Float, float>;
  if constexpr (has_instructions && (is_float || target::narrows_double_to_half)) {
    if (!std::is_constant_evaluated()) return __builtin_bit_cast(std::uint16_t, static_cast<Native>(x));
  }
  if constexpr (is_float) {
    return encode_in_software(x);
  } else {
    return encode<float, Native>(round_to_odd(x));
  }
}

template <class Native = native> FALX_DETAIL_INLINE constexpr float decode(std::uint16_t bits) {
  if constexpr (has_instructions) {
    if (!std::is_constant_evaluated()) return static_cast<float>(__builtin_bit_cast(Native, bits));
  }
  return decode_in_software(bits);
}

} // namespace falx::detail::binary16
