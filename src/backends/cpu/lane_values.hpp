// Small tools for moving values between the lanes of a sub-group.
#pragma once

#include <falx/core/config.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace falx::detail::cpu {

inline constexpr std::uint64_t all_lanes = ~std::uint64_t{0};

constexpr std::uint64_t lane_bit(std::uint32_t lane) { return std::uint64_t{1} << lane; }
constexpr std::uint64_t lanes_below(std::uint32_t lane) {
  return lane >= largest_sub_group ? all_lanes : lane_bit(lane) - 1;
}

template <class Visit> void for_each_lane(std::uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

/// memmove, without a call for the common sizes.
inline void copy_value(void* to, const void* from, std::size_t size) {
  switch (size) {
  case 4: std::memmove(to, from, 4); break;
  case 8: std::memmove(to, from, 8); break;
  default: std::memmove(to, from, size);
  }
}

} // namespace falx::detail::cpu
