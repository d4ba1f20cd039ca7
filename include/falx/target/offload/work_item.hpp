// What the work-items of all targets that make images have in common.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/grid.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail::offload {

/// The lanes that the hardware runs together. A smaller sub-group is an aligned part of them.
inline constexpr std::uint32_t warp_size = 32;

template <class T> struct alignas(T) storage_for {
  std::byte bytes[sizeof(T)];
};

/// What the hardware cannot tell a work-item.
struct grid_facts {
  std::size_t first_group[3];
  std::size_t group_range[3];
  std::size_t offset[3];
};

// falx++ gives each thread its own copy of a variable with such a name. It lives in registers, and costs nothing in a
// kernel that does not read it. Where a reader cannot be inlined, one that is `uniform` in a work-group goes to local
// memory, and the reader of any other sees its first value. One that only ever gets its first value is a constant.
inline grid_facts __falx_private_uniform_grid;
inline failure_channel __falx_private_uniform_channel;
inline std::uint32_t __falx_private_uniform_sub_group_size = sub_group_size;
inline std::size_t __falx_private_range_item = item_name::none;

/// `Hardware` has local_linear_id(), warp_lane(), and for an axis the item's place in its work-group, the group's size
/// and the group's place: thread(), threads() and block(). Axis 0 is SYCL's last dimension.
template <class Hardware> struct work_item_on {
  FALX_DETAIL_INLINE static std::uint32_t sub_group_size() { return __falx_private_uniform_sub_group_size; }
  FALX_DETAIL_INLINE static std::uint32_t lane() { return Hardware::warp_lane() & (sub_group_size() - 1); }

  /// A kernel does this once. One that asks for more than a warp is never launched.
  template <unsigned Size> FALX_DETAIL_INLINE static void use_sub_groups_of() {
    __falx_private_uniform_sub_group_size = Size < warp_size ? Size : warp_size;
  }

  /// The size of the aligned part of a warp in which the lanes of `team` count.
  FALX_DETAIL_INLINE static std::uint32_t part_size(Team auto team) {
    return std::same_as<decltype(team), warp_team> ? warp_size : sub_group_size();
  }
  FALX_DETAIL_INLINE static std::uint32_t part_start(Team auto team) {
    return part_size(team) == warp_size ? 0 : Hardware::warp_lane() & (warp_size - part_size(team));
  }

  /// The threads of the warp that `team` has.
  FALX_DETAIL_INLINE static std::uint32_t threads_of(Team auto team) {
    lane_mask lanes = lane_mask::run(0, part_size(team));
    if constexpr (std::same_as<decltype(team), lane_team>) lanes = lanes & team.mask;
    return lanes.bits() << part_start(team);
  }

  /// The first thing that a kernel does.
  template <int Dimensions>
  FALX_DETAIL_INLINE static void enter(const grid_facts& facts, const failure_channel& channel) {
    __falx_private_uniform_grid = facts;
    __falx_private_uniform_channel = channel;
    __falx_private_range_item = item_name::none;
  }

  /// Makes current_position() report `here`, a place in another grid with the same local range.
  template <int Dimensions> FALX_DETAIL_INLINE static void stand_in_for(const position<Dimensions>& here) {
    grid_facts& facts = __falx_private_uniform_grid;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int d = Dimensions - 1 - axis;
      facts.first_group[axis] = here.group[d] - Hardware::block(axis);
      facts.group_range[axis] = here.group_range[d];
      facts.offset[axis] = here.offset[d];
    }
  }

  template <int Dimensions> FALX_DETAIL_INLINE static position<Dimensions> current_position() {
    return locate<Dimensions>(__falx_private_uniform_grid);
  }

  FALX_DETAIL_INLINE static void note_item(std::size_t linear) { __falx_private_range_item = linear; }
  FALX_DETAIL_INLINE static failure_channel channel() { return __falx_private_uniform_channel; }

  FALX_DETAIL_INLINE static item_name name() {
    item_name who{__falx_private_range_item, Hardware::local_linear_id()};
    for (int axis = 0; axis < 3; ++axis) {
      who.group[axis] = __falx_private_uniform_grid.first_group[axis] + Hardware::block(axis);
      who.group_range[axis] = __falx_private_uniform_grid.group_range[axis];
      who.local_range[axis] = Hardware::threads(axis);
      who.offset[axis] = __falx_private_uniform_grid.offset[axis];
    }
    return who;
  }

private:
  template <int Dimensions> FALX_DETAIL_INLINE static position<Dimensions> locate(const grid_facts& facts) {
    position<Dimensions> here;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int d = Dimensions - 1 - axis;
      here.group[d] = facts.first_group[axis] + Hardware::block(axis);
      here.local[d] = Hardware::thread(axis);
      here.group_range[d] = facts.group_range[axis];
      here.local_range[d] = Hardware::threads(axis);
      here.offset[d] = facts.offset[axis];
    }
    return here;
  }
};

} // namespace falx::detail::offload
