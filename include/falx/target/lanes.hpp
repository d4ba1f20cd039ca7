// How the work-items of a sub-group pass values to each other.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/grid.hpp>

#if FALX_DETAIL_GPU_PASS
#include <falx/target/nvptx/lanes.hpp>
#elif FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/lanes.hpp>
#else
#include <falx/target/cpu/lanes.hpp>
#endif

#include <concepts>
#include <cstdint>

namespace falx::detail {

/// Every member of the team makes the same call, and waits for the others. Values are of any trivially copyable type.
/// Lanes count from the start of the sub-group. A shuffle from beyond a full sub-group gives the caller's own value,
/// and one from a lane outside the team gives unspecified bytes.
template <class T, class Members>
concept LanesOf = requires(Members team, double value, std::uint32_t n) {
  /// The value of lane `n`, of the lane `n` below the caller's, `n` above it, and `n` xor the caller's, which
  /// is less than the size of a full sub-group.
  { T::shuffle(team, value, n) } -> std::same_as<double>;
  { T::shuffle_up(team, value, n) } -> std::same_as<double>;
  { T::shuffle_down(team, value, n) } -> std::same_as<double>;
  { T::shuffle_xor(team, value, n) } -> std::same_as<double>;
  /// The lanes of the members that pass true.
  { T::ballot(team, true) } -> std::same_as<lane_mask>;
  /// The lanes of the members that pass the same 32- or 64-bit label as the caller.
  { T::match(team, n) } -> std::same_as<lane_mask>;
  { T::any(team, true) } -> std::same_as<bool>;
  /// As work_item::barrier, and the only ones of these that order memory accesses. The second is the cheaper one
  /// before several shuffles of `team`.
  T::barrier(team);
  T::barrier_before_rounds(team);
  /// The team, or a wider one that is making this call together, for shuffles that all its lanes go on to make.
  { T::with_siblings(team) } -> std::same_as<Members>;
};

/// A target may add `reduce(sub_group_team, value, op)` for the types and operators that it has an instruction for,
/// and the same for work_group_team, which is also a barrier. It may add `step<Way>(value, n, lanes)`, a shuffle in a
/// sub-group of that many `lanes` which takes any `n`, and gives the caller's own value for a source outside them.
template <class T>
concept LanesTarget = LanesOf<T, sub_group_team> && LanesOf<T, lane_team> && requires {
  /// Whether lanes run at the same time. If not, one thread runs them all, and `exchange` is the cheapest collective.
  { T::side_by_side } -> std::convertible_to<bool>;
  /// Also a barrier.
  { T::any(work_group_team{}, true) } -> std::same_as<bool>;
  /// Some of the lanes that are making this call, the caller's among them. All of those get the same answer.
  { T::present() } -> std::same_as<lane_mask>;
  /// A 32-bit integer, unchanged. The optimiser may not rearrange the sum that made it: on a GPU it would turn one
  /// predicated addition into a selection and two additions.
  { T::opaque(0) } -> std::same_as<int>;
};

namespace target {
#if FALX_DETAIL_GPU_PASS
using lanes = nvptx::lanes;
#elif FALX_DETAIL_SPIRV_PASS
using lanes = spirv::lanes;
#else
using lanes = cpu::lanes;
#endif
static_assert(LanesTarget<lanes>);
} // namespace target

} // namespace falx::detail
