// Sets of lanes, as the bits of a word.
#pragma once

#include <falx/core/config.hpp>

#include <bit>
#include <cstdint>

namespace falx::detail::lane_mask {

/// The lanes below `lane`, which is less than 32.
FALX_DETAIL_INLINE constexpr std::uint32_t below(std::uint32_t lane) { return (1U << lane) - 1; }

/// The first `count` lanes, for a `count` from 1 to 32.
FALX_DETAIL_INLINE constexpr std::uint32_t first(std::uint32_t count) { return ~0U >> (sub_group_size - count); }

FALX_DETAIL_INLINE constexpr bool contains(std::uint32_t mask, std::uint32_t lane) {
  return lane < sub_group_size && ((mask >> lane) & 1U) != 0;
}

FALX_DETAIL_INLINE constexpr std::uint32_t count(std::uint32_t mask) {
  return static_cast<std::uint32_t>(std::popcount(mask));
}

/// How many lanes of `mask` are below `lane`.
FALX_DETAIL_INLINE constexpr std::uint32_t rank(std::uint32_t mask, std::uint32_t lane) {
  return count(mask & below(lane));
}

// These two need a mask that is not empty.
FALX_DETAIL_INLINE constexpr std::uint32_t lowest(std::uint32_t mask) {
  return static_cast<std::uint32_t>(__builtin_ctz(mask));
}
FALX_DETAIL_INLINE constexpr std::uint32_t highest(std::uint32_t mask) {
  return sub_group_size - 1 - static_cast<std::uint32_t>(__builtin_clz(mask));
}

/// The lane of `mask` that has `wanted` lanes of `mask` below it.
FALX_DETAIL_INLINE constexpr std::uint32_t nth(std::uint32_t mask, std::uint32_t wanted) {
  if (__builtin_constant_p(wanted) != 0 && wanted == 0) return lowest(mask);
  std::uint32_t lane = 0;
  for (std::uint32_t step = sub_group_size / 2; step != 0; step /= 2)
    if (rank(mask, lane + step) <= wanted) lane += step;
  return lane;
}

} // namespace falx::detail::lane_mask
