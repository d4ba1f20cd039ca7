// Small tools for moving values between the lanes of a sub-group.
#pragma once

#include <falx/core/config.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace falx::detail::cpu {

constexpr std::uint32_t lanes_below(std::uint32_t lane) { return lane >= sub_group_size ? ~0U : (1U << lane) - 1; }

template <class Visit> void for_each_lane(std::uint32_t lanes, Visit visit) {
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
