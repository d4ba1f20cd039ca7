// A work-item on the CPU. Its whole work-group runs on one thread.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/cpu/scheduler.hpp>
#include <falx/target/grid.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::cpu {

/// The fold of an exchange that only moves values.
struct no_fold {
  template <class T> void operator()(T*, std::uint32_t) const {}
};

/// The position of the first item of a work-group.
template <int Dimensions> FALX_DETAIL_INLINE position<Dimensions> first_position(const group_place& place) {
  position<Dimensions> here;
  for (int axis = 0; axis < Dimensions; ++axis) {
    const int d = Dimensions - 1 - axis;
    here.group[d] = place.group[axis];
    here.group_range[d] = place.group_range[axis];
    here.local_range[d] = place.local_range[axis];
    here.offset[d] = place.offset[axis];
  }
  return here;
}

struct work_item {
  FALX_DETAIL_INLINE static std::uint32_t local_linear_id() { return static_cast<std::uint32_t>(this_item.number); }
  FALX_DETAIL_INLINE static std::uint32_t sub_group_size() { return running_sub_group_size(); }
  FALX_DETAIL_INLINE static std::uint32_t lane() { return local_linear_id() & (sub_group_size() - 1); }
  FALX_DETAIL_INLINE static std::uint32_t local_size() {
    const group_place& place = this_item.place;
    return static_cast<std::uint32_t>(place.local_range[0] * place.local_range[1] * place.local_range[2]);
  }

  template <int Dimensions> FALX_DETAIL_INLINE static position<Dimensions> current_position() {
    position<Dimensions> here = first_position<Dimensions>(this_item.place);
    std::uint32_t rest = local_linear_id();
    for (int d = Dimensions - 1; d > 0; --d) {
      const auto extent = static_cast<std::uint32_t>(here.local_range[d]);
      here.local[d] = rest % extent;
      rest /= extent;
    }
    here.local[0] = rest;
    return here;
  }

  /// Tells errors which item of a range is running.
  FALX_DETAIL_INLINE static void note_item(std::size_t linear) { this_item.range_item = range_item_number{linear}; }

  FALX_DETAIL_INLINE static std::byte* local_memory() { return reinterpret_cast<std::byte*>(this_item.local_memory); }

  template <class T, class Tag> FALX_DETAIL_INLINE static T* static_local() {
    return static_cast<T*>(keyed_local_memory(&key<T, Tag>, sizeof(T), alignof(T)));
  }

  template <Team Members> FALX_DETAIL_INLINE static void barrier(Members team) {
    wait_for_team(kind_of<Members>, mask_of(team));
  }

  FALX_DETAIL_INLINE static void work_group_fence() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

  /// A barrier at which every member of `team` contributes a `value`. `fold(T* values, std::uint32_t count)` runs once,
  /// on the contributions in the order of their ranks, and may rewrite them; its state must be equal in all members.
  /// Each member gets `values[pick]`, or an unspecified value if there is none. A member that has returned
  /// contributes nothing, and `pick` still counts its rank.
  template <Team Members, class T, class Fold>
  FALX_DETAIL_INLINE static T exchange(Members team, const T& value, Fold fold, std::uint32_t pick) {
    T mine(value);
    exchange_in_team(kind_of<Members>, mask_of(team), &mine, sizeof(T), alignof(T), &call_fold<T, Fold>, &fold, pick);
    return mine;
  }

  /// The mask of some lanes of the caller's sub-group that are making this call with this `site`; the same for them.
  FALX_DETAIL_INLINE static std::uint64_t gather_present(const void* site) { return gather_lanes(site); }

private:
  template <class T, class Tag> static inline char key;

  template <class Members>
  static constexpr team_kind kind_of = std::is_same_v<Members, work_group_team>     ? team_kind::work_group
                                       : std::is_base_of_v<sub_group_team, Members> ? team_kind::sub_group
                                                                                    : team_kind::lanes;

  template <class Members> FALX_DETAIL_INLINE static std::uint64_t mask_of([[maybe_unused]] Members team) {
    if constexpr (std::is_same_v<Members, lane_team>)
      return team.mask.bits();
    else
      return 0;
  }

  template <class T, class Fold> static void call_fold(void* fold, void* values, std::uint32_t count) {
    (*static_cast<Fold*>(fold))(static_cast<T*>(values), count);
  }
};

} // namespace falx::detail::cpu
