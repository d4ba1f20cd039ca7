// Reductions and scans of a work-group with no shuffles, in which consecutive items touch consecutive elements.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/local_room.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/collectives/operators.hpp>
#include <falx/target/work_item.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail {

template <class Set, class T, class Op>
concept CombinesInLocalMemory = target::wants_plain_strides && WorkGroupMembers<Set> && std::is_arithmetic_v<T> &&
                                sizeof(T) <= 8 && AnyOrderWithIdentity<Op, T>;

struct in_local_memory_tag;

/// A round combines four values. Each call ends with a barrier, so the next may write at once.
template <class T, class Op> class in_local_memory {
public:
  FALX_DETAIL_INLINE static T reduce(WorkGroupMembers auto members, T x, Op op) {
    T* const own = staged() + members.rank();
    *own = x;
    barrier();
#pragma GCC unroll 8
    for (std::uint32_t kept = longest_distance; kept != 0; kept /= radix) {
      if (kept >= members.size()) continue;
      if (members.rank() < kept) {
        T sum = *own;
#pragma GCC unroll 4
        for (std::uint32_t part = 1; part < radix; ++part)
          if (members.rank() + (part * kept) < members.size()) sum = combine_in_order(op, sum, own[part * kept]);
        *own = sum;
      }
      barrier();
    }
    const T total = *staged();
    barrier();
    return total;
  }

  FALX_DETAIL_INLINE static T inclusive_scan(WorkGroupMembers auto members, T x, Op op) {
    T* const own = staged() + members.rank();
#pragma GCC unroll 8
    for (std::uint32_t distance = 1; distance <= longest_distance; distance *= radix) {
      if (distance != 1 && distance >= members.size()) break;
      *own = x;
      barrier();
#pragma GCC unroll 4
      for (std::uint32_t part = 1; part < radix; ++part)
        if (members.rank() >= part * distance) x = combine_in_order(op, *(own - (part * distance)), x);
      barrier();
    }
    return x;
  }

  FALX_DETAIL_INLINE static scanned<T> exclusive_scan_with_total(WorkGroupMembers auto members, T x, Op op) {
    T* const own = staged() + members.rank();
    *own = inclusive_scan(members, x, op);
    barrier();
    const scanned<T> result{members.rank() != 0 ? own[-1] : x, staged()[members.size() - 1]};
    barrier();
    return result;
  }

private:
  static constexpr std::uint32_t radix = 4;
  static constexpr std::uint32_t longest_distance = 256;
  static_assert(max_work_group_size <= radix * longest_distance);

  FALX_DETAIL_INLINE static void barrier() { target::work_item::barrier(work_group_team{}); }

  /// All types and operators share it.
  FALX_DETAIL_INLINE static T* staged() {
    return reinterpret_cast<T*>(local_room<std::uint64_t, max_work_group_size, in_local_memory_tag>());
  }
};

} // namespace falx::detail
