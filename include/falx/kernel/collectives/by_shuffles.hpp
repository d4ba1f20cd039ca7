// Collectives on elements in memory, where the members share out the elements.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/by_work_group_shuffles.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/collectives/operators.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// See collectives.hpp for the contracts.
struct by_shuffles : by_work_group_shuffles {
  template <class In, class Predicate>
  static bool joint_any(Members auto members, In first, std::size_t count, Predicate predicate) {
    meet(members);
    bool found = false;
    for (std::size_t i = members.rank(); i < count && !found; i += members.size())
      found = static_cast<bool>(predicate(element(first, i)));
    order_memory(members);
    return lanes::any(members.team(), found);
  }

  template <class T, class In, class Op>
  static T joint_reduce(Members auto members, In first, std::size_t count, Op op) {
    meet(members);
    if constexpr (AnyOrderWithIdentity<Op, T>) {
      T mine = neutral<Op, T>();
      for (std::size_t i = members.rank(); i < count; i += members.size())
        mine = combine_in_order(op, mine, load<T>(first, i));
      order_memory(members);
      return reduce(members, mine, op);
    } else {
      // Each member takes a run of elements. One that has none stands after those that count, with any value.
      const std::size_t run = (count + members.size() - 1) / members.size();
      const std::size_t begin = smaller(run * members.rank(), count - 1);
      const std::size_t end = smaller(begin + run, count);
      T mine = load<T>(first, begin);
      for (std::size_t i = begin + 1; i < end; ++i) mine = combine_in_order(op, mine, load<T>(first, i));
      order_memory(members);
      return broadcast(members, inclusive_scan(members, mine, op), static_cast<std::uint32_t>((count - 1) / run));
    }
  }

  template <bool Inclusive, class T, class In, class Out, class Op, class... Init>
  static void joint_scan(Members auto members, In first, std::size_t count, Out result, Op op, const Init&... init) {
    meet(members);
    if constexpr (sizeof...(Init) != 0) {
      scan_tiles<Inclusive, T>(members, first, count, result, init..., op);
    } else {
      const T head = load<T>(first, 0);
      meet(members);
      if (members.rank() == 0) *result = head;
      scan_tiles<Inclusive>(members, first + 1, count - 1, result + 1, head, op);
    }
    meet(members);
  }

private:
  FALX_DETAIL_INLINE static void meet(Members auto members) { lanes::barrier(members.team()); }

  template <class T, class In> FALX_DETAIL_INLINE static T load(In first, std::size_t index) {
    return static_cast<T>(element(first, index));
  }

  /// Only the member that reads an element writes it, so `result` may be `first`.
  template <bool Inclusive, class T, class In, class Out, class Op>
  FALX_DETAIL_INLINE static void scan_tiles(Members auto members, In first, std::size_t count, Out result, T carry,
                                            Op op) {
    const T filler = carry;
    for (std::size_t tile = 0; tile < count; tile += members.size()) {
      const std::size_t i = tile + members.rank();
      const T x = i < count ? load<T>(first, i) : filler;
      const scanned<T> sums = exclusive_scan_with_total(members, x, op);
      if (i < count) {
        const T before = members.rank() == 0 ? carry : combine_in_order(op, carry, sums.before);
        element(result, i) = Inclusive ? combine_in_order(op, before, x) : before;
      }
      carry = combine_in_order(op, carry, sums.total);
    }
  }
};

} // namespace falx::detail
