// Reductions and scans of a work-group in which one sub-group does most of the arithmetic.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/by_lane_shuffles.hpp>
#include <falx/kernel/collectives/local_room.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/collectives/operators.hpp>
#include <falx/target/work_item.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

template <class Set, class T, class Op>
concept Rakeable = std::same_as<Set, work_group_members> && std::is_arithmetic_v<T> &&
                   (sizeof(T) == 4 || sizeof(T) == 8) && AnyOrderWithIdentity<Op, T>;

/// Every item leaves its value in local memory, and each lane of the first sub-group takes a run of eight. A store and
/// a load cost an item less than five shuffles. There is no loop: the other sub-groups wait for every instruction here.
/// A lane whose run is beyond the work-group computes on whatever is there, and nothing reads its result.
template <class T, class Op> class raking {
public:
  FALX_DETAIL_INLINE static bool suits(work_group_members members) {
    return members.size() <= most_items && members.size() % sub_group_size == 0;
  }

  FALX_DETAIL_INLINE static T reduce(work_group_members members, T x, Op op) {
    stage(members, x);
    if (members.rank() < sub_group_size) {
      run own = run_of(members.rank());
      for (std::uint32_t half = run_length / 2; half != 0; half /= 2)
        for (std::uint32_t i = 0; i < half; ++i)
          own.values[i] = combine_in_order(op, own.values[i], own.values[i + half]);
      const T sum = members.rank() < members.size() / run_length ? own.values[0] : neutral<Op, T>();
      totals()[members.rank()] = by_lane_shuffles::reduce(full_sub_group{members.rank()}, sum, op);
    }
    barrier();
    return totals()[members.rank() % sub_group_size];
  }

  /// For a work-group of any size, of which `part` is the caller's warp. Two shuffles leave each warp one run.
  FALX_DETAIL_INLINE static T fold_and_reduce(work_group_members members, AdjacentMembers auto part, T x, Op op) {
    // Each test compares a constant with how many are left from the caller on, so a step's tests share one register.
    const auto left_of = [](std::uint32_t count, std::uint32_t first) { return static_cast<int>(count - first); };
    const auto fold = [&](std::uint32_t distance, int left) {
      const T later = target::lanes::shuffle_down(part.team(), x, distance);
      if (static_cast<int>(distance) < left) x = combine_in_order(op, x, later);
    };
    const int items_left = left_of(members.size(), members.rank());
    for (std::uint32_t distance = sub_group_size / 2; distance >= run_length; distance /= 2) fold(distance, items_left);
    if (part.rank() < run_length) *place_of((members.rank() / sub_group_size * run_length) + part.rank()) = x;
    barrier();
    if (members.rank() < sub_group_size) {
      run own = run_of(members.rank());
      const int left = left_of(members.size(), members.rank() * sub_group_size);
      for (std::uint32_t half = run_length / 2; half != 0; half /= 2)
        for (std::uint32_t i = 0; i < half; ++i)
          if (static_cast<int>(i + half) < left)
            own.values[i] = combine_in_order(op, own.values[i], own.values[i + half]);
      x = own.values[0];
      for (std::uint32_t distance = 1; distance < sub_group_size; distance *= 2)
        fold(distance, (left + static_cast<int>(sub_group_size) - 1) >> std::countr_zero(sub_group_size));
      totals()[members.rank()] = x;
    }
    barrier();
    return totals()[0];
  }

  /// The result is in `before` for an inclusive scan, too.
  template <bool Inclusive> FALX_DETAIL_INLINE static scanned<T> scan(work_group_members members, T x, Op op) {
    stage(members, x);
    if (members.rank() < sub_group_size) {
      run own = run_of(members.rank());
      for (std::uint32_t i = 1; i < run_length; ++i)
        own.values[i] = combine_in_order(op, own.values[i - 1], own.values[i]);
      const T earlier =
          by_lane_shuffles::exclusive_scan(full_sub_group{members.rank()}, own.values[run_length - 1], op);
      if (members.rank() != 0)
        for (T& value : own.values) value = combine_in_order(op, earlier, value);
      if constexpr (!Inclusive) {
        totals()[members.rank()] = own.values[run_length - 1];
        for (std::uint32_t i = run_length - 1; i != 0; --i) own.values[i] = own.values[i - 1];
        own.values[0] = earlier;
      }
      run_of(members.rank()) = own;
    }
    barrier();
    return {*place_of(members.rank()), totals()[(members.size() / run_length) - 1]};
  }

private:
  struct staged_tag;
  struct totals_tag;

  static constexpr std::uint32_t run_length = 8;
  static constexpr std::uint32_t most_items = run_length * sub_group_size;
  // A gap of 16 bytes after every 128 spreads the runs over the banks of local memory.
  static constexpr std::uint32_t row = 128 / sizeof(T);
  static constexpr std::uint32_t gap = 16 / sizeof(T);

  struct alignas(16) run {
    T values[run_length];
  };

  FALX_DETAIL_INLINE static void barrier() { target::work_item::barrier(work_group_team{}); }
  FALX_DETAIL_INLINE static T* totals() { return local_room<T, sub_group_size, totals_tag>(); }

  FALX_DETAIL_INLINE static T* place_of(std::uint32_t item) {
    return local_room<T, most_items / row*(row + gap), staged_tag>() + item + (item / row * gap);
  }
  FALX_DETAIL_INLINE static run& run_of(std::uint32_t lane) {
    return *reinterpret_cast<run*>(place_of(lane * run_length));
  }

  FALX_DETAIL_INLINE static void stage(work_group_members members, T x) {
    *place_of(members.rank()) = x;
    barrier();
  }
};

} // namespace falx::detail
