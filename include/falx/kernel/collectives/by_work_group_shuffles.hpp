// Collectives of a work-group, built from those of its warps, whatever sub-groups the kernel has asked for.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/by_lane_shuffles.hpp>
#include <falx/kernel/collectives/in_local_memory.hpp>
#include <falx/kernel/collectives/local_room.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/collectives/operators.hpp>
#include <falx/kernel/collectives/raking.hpp>
#include <falx/target/work_item.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// See collectives.hpp for the contracts.
///
/// A reduction or scan has three steps with a barrier between them: each sub-group writes its total to `totals`, the
/// first sub-group combines those into `results`, and all read `results`. Between a read of either array and the next
/// call's write lies one of those barriers, so calls may follow each other without a third.
struct by_work_group_shuffles : by_lane_shuffles {
  using by_lane_shuffles::broadcast;
  using by_lane_shuffles::exclusive_scan;
  using by_lane_shuffles::exclusive_scan_with_total;
  using by_lane_shuffles::inclusive_scan;
  using by_lane_shuffles::reduce;
  using by_lane_shuffles::select;

  /// A word at a time, so that it takes 4 KiB of local memory whatever the type.
  template <class T> FALX_DETAIL_INLINE static T select(WorkGroupMembers auto members, T x, std::uint32_t source) {
    auto* const staged = local_room<std::uint32_t, max_work_group_size, words_tag>();
    std::uint32_t words[(sizeof(T) + sizeof(std::uint32_t) - 1) / sizeof(std::uint32_t)]{};
    __builtin_memcpy(words, __builtin_addressof(x), sizeof(T));
    for (std::uint32_t& word : words) {
      staged[members.rank()] = word;
      barrier();
      word = staged[source];
      barrier();
    }
    __builtin_memcpy(static_cast<void*>(__builtin_addressof(x)), words, sizeof(T));
    return x;
  }

  template <class T>
  FALX_DETAIL_INLINE static T broadcast(WorkGroupMembers auto members, const T& x, std::uint32_t source) {
    T* const result = local_room<T, 1, results_tag>();
    barrier();
    if (members.rank() == source) __builtin_memcpy(static_cast<void*>(result), __builtin_addressof(x), sizeof(T));
    barrier();
    return *result;
  }

  template <WorkGroupMembers Set, class T, class Op>
    requires CombinesInLocalMemory<Set, T, Op>
  FALX_DETAIL_INLINE static T reduce(Set members, const T& x, Op op) {
    if constexpr (ReducesDirectly<lanes, Set, T, Op>)
      return reduce_directly<lanes>(members.team(), x, op);
    else
      return in_local_memory<T, Op>::reduce(members, x, op);
  }

  template <WorkGroupMembers Set, class T, class Op>
    requires CombinesInLocalMemory<Set, T, Op>
  FALX_DETAIL_INLINE static T inclusive_scan(Set members, const T& x, Op op) {
    return in_local_memory<T, Op>::inclusive_scan(members, x, op);
  }

  template <WorkGroupMembers Set, class T, class Op>
    requires CombinesInLocalMemory<Set, T, Op>
  FALX_DETAIL_INLINE static scanned<T> exclusive_scan_with_total(Set members, const T& x, Op op) {
    return in_local_memory<T, Op>::exclusive_scan_with_total(members, x, op);
  }

  template <WorkGroupMembers Set, class T, class Op>
  FALX_DETAIL_INLINE static T reduce(Set members, const T& x, Op op) {
    constexpr bool direct = ReducesDirectly<lanes, sub_group_members, T, Op> && AnyOrderWithIdentity<Op, T>;
    if constexpr (Rakeable<Set, T, Op> && !direct) {
      if (raking<T, Op>::suits(members)) [[likely]]
        return raking<T, Op>::reduce(members, x, op);
      return raking<T, Op>::fold_and_reduce(members, part_of(members), x, op);
    }
    T* const totals = local_room<T, most_parts, totals_tag>();
    T* const results = local_room<T, most_parts, results_tag>();
    const auto part = part_of(members);
    const std::uint32_t parts = parts_of(members);
    const T total = reduce_to_first(part, x, op);
    if (part.rank() == 0) totals[members.rank() / sub_group_size] = total;
    barrier();
    if (members.rank() < sub_group_size) {
      if constexpr (direct)
        results[part.rank()] = reduce(part, part.rank() < parts ? totals[part.rank()] : neutral<Op, T>(), op);
      else
        results[part.rank()] = reduce_first(part, totals[part.rank() < parts ? part.rank() : 0], op, parts, parts);
    }
    barrier();
    return results[direct ? part.rank() : 0];
  }

  template <WorkGroupMembers Set, class T, class Op>
  FALX_DETAIL_INLINE static T inclusive_scan(Set members, const T& x, Op op) {
    if constexpr (Rakeable<Set, T, Op>)
      if (raking<T, Op>::suits(members)) [[likely]]
        return raking<T, Op>::template scan<true>(members, x, op).before;
    const T within = inclusive_scan(part_of(members), x, op);
    const T* const results = scan_totals(members, within, op);
    const std::uint32_t index = members.rank() / sub_group_size;
    return index == 0 ? within : combine_in_order(op, results[index - 1], within);
  }

  template <class T, class Op>
  FALX_DETAIL_INLINE static T exclusive_scan(WorkGroupMembers auto members, const T& x, Op op) {
    return exclusive_scan_with_total(members, x, op).before;
  }

  template <WorkGroupMembers Set, class T, class Op>
  FALX_DETAIL_INLINE static scanned<T> exclusive_scan_with_total(Set members, const T& x, Op op) {
    if constexpr (Rakeable<Set, T, Op>)
      if (raking<T, Op>::suits(members)) [[likely]]
        return raking<T, Op>::template scan<false>(members, x, op);
    const auto part = part_of(members);
    const T within = inclusive_scan(part, x, op);
    T before = exclude<Op>(part, within, x);
    const T* const results = scan_totals(members, within, op);
    if (const std::uint32_t index = members.rank() / sub_group_size; index != 0)
      before = !invertible<Op, T> && part.rank() == 0 ? results[index - 1]
                                                      : combine_in_order(op, results[index - 1], before);
    return {before, results[parts_of(members) - 1]};
  }

private:
  struct totals_tag;
  struct results_tag;
  struct words_tag;

  static constexpr std::size_t most_parts = max_work_group_size / sub_group_size;

  FALX_DETAIL_INLINE static void barrier() { target::work_item::barrier(work_group_team{}); }

  /// The caller's warp.
  FALX_DETAIL_INLINE static warp_members part_of(work_group_members members) {
    const std::uint32_t rest = members.size() - (members.rank() / sub_group_size * sub_group_size);
    return {members.rank() % sub_group_size, rest < sub_group_size ? rest : sub_group_size};
  }
  template <std::uint32_t Size> FALX_DETAIL_INLINE static full_sub_group part_of(fixed_work_group<Size> members) {
    return full_sub_group{members.rank() % sub_group_size};
  }

  FALX_DETAIL_INLINE static std::uint32_t parts_of(WorkGroupMembers auto members) {
    return (members.size() + sub_group_size - 1) / sub_group_size;
  }

  /// The inclusive scan of the sub-groups' totals, given the inclusive scan `within` each.
  template <class T, class Op>
  FALX_DETAIL_INLINE static const T* scan_totals(WorkGroupMembers auto members, const T& within, Op op) {
    T* const totals = local_room<T, most_parts, totals_tag>();
    T* const results = local_room<T, most_parts, results_tag>();
    const auto part = part_of(members);
    const std::uint32_t parts = parts_of(members);
    if (part.rank() == part.size() - 1) totals[members.rank() / sub_group_size] = within;
    barrier();
    if (members.rank() < sub_group_size)
      results[part.rank()] = scan_first(part, totals[part.rank() < parts ? part.rank() : 0], op, parts);
    barrier();
    return results;
  }
};

} // namespace falx::detail
