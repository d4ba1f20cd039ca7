// Who takes part in a collective. Every kind of group is one of these sets, and the algorithms see nothing else.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/kernel/groups/sub_group.hpp>
#include <falx/target/lane_mask.hpp>
#include <falx/target/work_item.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

/// A set of work-items, as one of them sees it. Ranks run from 0 to size() - 1, in the order of local linear ids.
template <class T>
concept Members = requires(const T& members) {
  { members.team() } -> Team;
  { members.rank() } -> std::same_as<std::uint32_t>;
  { members.size() } -> std::same_as<std::uint32_t>;
};

template <class T>
concept WorkGroupMembers = Members<T> && std::same_as<decltype(std::declval<T>().team()), work_group_team>;

/// Members of one sub-group.
template <class T>
concept LaneMembers = Members<T> && requires(const T& members) {
  { members.mask() } -> std::same_as<lane_mask>;
  { members.lane_of(0U) } -> std::same_as<std::uint32_t>;
};

/// Members on consecutive lanes: at most `T::width()` of them, from a multiple of that power of two.
template <class T>
concept AdjacentMembers = LaneMembers<T> && requires { T::width(); };

struct work_group_members {
  std::uint32_t item;
  std::uint32_t items;

  static work_group_team team() { return {}; }
  std::uint32_t rank() const { return item; }
  std::uint32_t size() const { return items; }
};

/// The work-group of a kernel that is only launched in one dimension, with `Size` items to a group.
template <std::uint32_t Size> struct fixed_work_group {
  static_assert(Size % sub_group_size == 0 && Size != 0 && Size <= max_work_group_size);

  std::uint32_t item;

  static work_group_team team() { return {}; }
  std::uint32_t rank() const { return item; }
  static std::uint32_t size() { return Size; }
};

/// All that there are of a sub-group or a warp, which may be partial.
template <Team Whole> struct whole_members {
  std::uint32_t lane;
  std::uint32_t lanes;

  FALX_DETAIL_INLINE static std::uint32_t width() {
    return std::same_as<Whole, warp_team> ? sub_group_size : target::work_item::sub_group_size();
  }
  static Whole team() { return {}; }
  std::uint32_t rank() const { return lane; }
  std::uint32_t size() const { return lanes; }
  lane_mask mask() const { return lane_mask::run(0, lanes); }
  static std::uint32_t lane_of(std::uint32_t member) { return member; }
};

using sub_group_members = whole_members<sub_group_team>;
using warp_members = whole_members<warp_team>;

/// The `Width` lanes around the caller's.
template <std::uint32_t Width> struct aligned_members {
  std::uint32_t lane;

  FALX_DETAIL_INLINE static std::uint32_t width() { return Width; }
  auto team() const {
    if constexpr (Width >= lane_mask::width)
      return sub_group_team{};
    else
      return lane_team{mask()};
  }
  std::uint32_t rank() const { return lane % Width; }
  static std::uint32_t size() { return Width; }
  lane_mask mask() const { return lane_mask::run(lane_of(0), Width); }
  std::uint32_t lane_of(std::uint32_t member) const { return (lane & (lane_mask::width - 1) & ~(Width - 1)) + member; }
};

/// A warp that is known to have all its lanes.
struct full_sub_group : aligned_members<sub_group_size> {
  FALX_DETAIL_INLINE explicit full_sub_group(std::uint32_t own_lane) : aligned_members{own_lane} {}

  static warp_team team() { return {}; }
  static lane_mask mask() { return lane_mask::run(0, sub_group_size); }
  static std::uint32_t lane_of(std::uint32_t member) { return member; }
};

/// Any lanes of one sub-group.
struct masked_members {
  std::uint32_t lane;
  lane_mask lanes;

  lane_team team() const { return {lanes}; }
  std::uint32_t rank() const { return lanes.rank(lane); }
  std::uint32_t size() const { return lanes.count(); }
  lane_mask mask() const { return lanes; }
  std::uint32_t lane_of(std::uint32_t member) const { return lanes.nth(member, target::work_item::sub_group_size()); }
};

// Other kinds of group add an overload that argument-dependent lookup finds.
template <int Dimensions> work_group_members members_of(const sycl::group<Dimensions>& group) {
  return {static_cast<std::uint32_t>(group.get_local_linear_id()),
          static_cast<std::uint32_t>(group.get_local_linear_range())};
}

inline sub_group_members members_of(const sycl::sub_group& group) {
  return {group.get_local_linear_id(), group.get_local_linear_range()};
}

template <class T>
concept Group = sycl::is_group_v<std::remove_cvref_t<T>>;

} // namespace falx::detail
