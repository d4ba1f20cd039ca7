// The lanes of an OpenCL sub-group of 32, or of an aligned part of one. They run in step, so the members of a team,
// which make the same call, make it together, and a mask is needed only to leave out the lanes of other teams.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/functional.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/spirv/work_item.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace falx::detail::spirv {

struct lanes {
  static constexpr bool side_by_side = true;

  template <class T> FALX_DETAIL_INLINE static T shuffle(Team auto team, T value, std::uint32_t lane) {
    const std::uint32_t source =
        lane < work_item::part_size(team) ? work_item::part_start(team) + lane : work_item::warp_lane();
    std::uint32_t words[(sizeof(T) + sizeof(std::uint32_t) - 1) / sizeof(std::uint32_t)]{};
    __builtin_memcpy(words, __builtin_addressof(value), sizeof(T));
#pragma unroll
    for (std::uint32_t& word : words) word = __spirv_GroupNonUniformShuffle(sub_group_scope, word, source);
    __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
    return value;
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_up(Team auto team, const T& value, std::uint32_t distance) {
    return shuffle(team, value, own_lane(team) - distance);
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_down(Team auto team, const T& value, std::uint32_t distance) {
    return shuffle(team, value, own_lane(team) + distance);
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_xor(Team auto team, const T& value, std::uint32_t bits) {
    return shuffle(team, value, own_lane(team) ^ bits);
  }

  FALX_DETAIL_INLINE static lane_mask ballot(Team auto team, bool vote) {
    const std::uint32_t votes = __spirv_GroupNonUniformBallot(sub_group_scope, vote).x;
    return lane_mask((votes & work_item::threads_of(team)) >> work_item::part_start(team));
  }

  /// A round for each distinct label.
  FALX_DETAIL_INLINE static lane_mask match(Team auto team, std::unsigned_integral auto label) {
    lane_mask own;
    for (lane_mask rest = ballot(team, true); !rest.empty();) {
      const bool is_own = shuffle(team, label, rest.lowest()) == label;
      const lane_mask equals = ballot(team, is_own);
      own = is_own ? equals : own;
      rest = rest & ~equals;
    }
    return own;
  }

  FALX_DETAIL_INLINE static bool any(work_group_team team, bool vote) {
    work_item::barrier(team);
    return __spirv_GroupAny(work_group_scope, vote);
  }
  FALX_DETAIL_INLINE static bool any(Team auto team, bool vote) { return !ballot(team, vote).empty(); }

  /// The sum of integers is the same in any order, so the driver may choose.
  template <std::integral T, class Op>
    requires(operation_of<Op, T> == operation::plus && sizeof(T) <= 8 && !std::same_as<T, bool>)
  FALX_DETAIL_INLINE static T reduce(work_group_team team, T value, Op) {
    using word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    work_item::barrier(team);
    return static_cast<T>(__spirv_GroupIAdd(work_group_scope, reduction, static_cast<word>(value)));
  }

  template <Team Members> FALX_DETAIL_INLINE static Members with_siblings(Members team) { return team; }
  FALX_DETAIL_INLINE static void barrier(Team auto team) { work_item::barrier(team); }
  FALX_DETAIL_INLINE static void barrier_before_rounds(Team auto team) { work_item::barrier(team); }
  template <std::integral T> FALX_DETAIL_INLINE static T opaque(T word) { return word; }
  FALX_DETAIL_INLINE static lane_mask present() { return ballot(sub_group_team{}, true); }

private:
  FALX_DETAIL_INLINE static std::uint32_t own_lane(Team auto team) {
    return work_item::warp_lane() - work_item::part_start(team);
  }
};

} // namespace falx::detail::spirv
