// Reductions and scans of a work-group in which one sub-group does most of the arithmetic.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/by_lane_shuffles.hpp>
#include <falx/kernel/collectives/local_room.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/collectives/operators.hpp>
#include <falx/target/work_item.hpp>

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
  FALX_DETAIL_INLINE static bool suits_scan(work_group_members members) {
    return members.size() <= most_items && members.size() % sub_group_size == 0;
  }

  /// A reduction takes any number of whole sub-groups.
  FALX_DETAIL_INLINE static bool suits_reduce(work_group_members members) {
    return members.size() % sub_group_size == 0;
  }

  FALX_DETAIL_INLINE static T reduce(work_group_members members, T x, Op op) {
    const std::uint32_t lane = members.rank() % sub_group_size;
    const auto fold_across = [&](T value, std::uint32_t distance) {
      return combine_in_order(op, value, target::lanes::shuffle_xor(sub_group_team{}, value, distance));
    };
    T* const values = local_room<T, most_items, values_tag>();
    std::uint32_t count = members.size();
    if (count <= most_items) [[likely]] {
      values[members.rank()] = x;
    } else {
      // Each sub-group first folds its values to a half or a quarter, so that the room for them stays small.
      const std::uint32_t halvings = count <= 2 * most_items ? 1 : 2;
      x = fold_across(x, sub_group_size / 2);
      if (halvings == 2) x = fold_across(x, sub_group_size / 4);
      count >>= halvings;
      if (lane < sub_group_size >> halvings) values[((members.rank() - lane) >> halvings) + lane] = x;
    }
    barrier();
    if (members.rank() < sub_group_size) {
      constexpr std::uint32_t length = 16 / sizeof(T);
      T sum = neutral<Op, T>();
      for (std::uint32_t first = 0; first < most_items; first += length * sub_group_size) {
        if (first + (lane * length) >= count) continue;
        const T part = folded<length>(values + first + (lane * length), op);
        sum = first == 0 ? part : combine_in_order(op, sum, part);
      }
      for (std::uint32_t distance = sub_group_size / 2; distance > 1; distance /= 2) sum = fold_across(sum, distance);
      totals()[lane] = sum;
    }
    barrier();
    // The last shuffle would keep all waiting, and a load of two values costs little more than one.
    return folded<2>(totals(), op);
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
  struct values_tag;
  struct totals_tag;

  static constexpr std::uint32_t run_length = 8;
  static constexpr std::uint32_t most_items = run_length * sub_group_size;
  // A gap of 16 bytes after every 128 spreads the runs over the banks of local memory.
  static constexpr std::uint32_t row = 128 / sizeof(T);
  static constexpr std::uint32_t gap = 16 / sizeof(T);

  struct alignas(16) run {
    T values[run_length];
  };

  /// `Count` values, read by one access, and folded.
  template <std::uint32_t Count> FALX_DETAIL_INLINE static T folded(const T* first, Op& op) {
    T values[Count];
    __builtin_memcpy(values, __builtin_assume_aligned(first, sizeof values), sizeof values);
    for (std::uint32_t half = Count / 2; half != 0; half /= 2)
      for (std::uint32_t i = 0; i < half; ++i) values[i] = combine_in_order(op, values[i], values[i + half]);
    return values[0];
  }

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
