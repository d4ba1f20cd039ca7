// A GPU work-group at work on a reduction, and how it folds its items' partial results.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/collectives.hpp>
#include <falx/reduction/strategy.hpp>
#include <falx/reduction/variable.hpp>
#include <falx/target/loads.hpp>
#include <falx/target/work_item.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>

namespace falx::detail {

/// A variable, and where its partial results are.
template <class Variable> struct gpu_part {
  Variable variable;
  std::size_t results = 0; ///< in scratch memory: the zeroed part for cells, and the other for totals
  std::size_t columns = 1; ///< how many of those there are for each element
  std::size_t tree = 0;    ///< in uninitialised scratch memory: a total for each thread, if they are large
  std::size_t local = 0;   ///< in local memory
};

template <WorkGroupMembers Set> struct gpu_team {
  Set members;
  std::size_t group;
  std::size_t groups;
  scratch_memory scratch;
  std::size_t local_share = 0; ///< the local memory that each span may take

  [[nodiscard]] FALX_DETAIL_INLINE bool leads() const { return members.rank() == 0; }
  FALX_DETAIL_INLINE static void barrier() { target::work_item::barrier(work_group_team{}); }

  /// Folds the columns of a table into its first by halves, with a barrier before and after. `merge(to, from)` gets
  /// positions in row-major order.
  template <class Merge>
  FALX_DETAIL_INLINE void fold_columns(std::uint32_t rows, std::uint32_t columns, const Merge& merge) const {
    barrier();
    for (auto level = static_cast<std::uint32_t>(std::bit_width(columns - 1)); level-- > 0;) {
      const std::uint32_t half = 1U << level;
      for (std::uint32_t pair = members.rank(); pair < rows << level; pair += members.size()) {
        const std::uint32_t column = pair & (half - 1);
        const std::uint32_t to = ((pair >> level) * columns) + column;
        if (column + half < columns) merge(to, to + half);
      }
      barrier();
    }
  }

  /// Every item's `mine` folded in a fixed order. Only the leader gets the result.
  template <class Variable>
  FALX_DETAIL_INLINE auto fold(const gpu_part<Variable>& part, const typename Variable::total& mine) const {
    using total = typename Variable::total;
    const auto& monoid = part.variable.monoid;
    if constexpr (strategy::too_large_to_shuffle<typename Variable::monoid_type>) {
      total* const tree = objects_at<total>(scratch.uninitialized, part.tree) + (group * members.size());
      ::new (static_cast<void*>(tree + members.rank())) total(mine);
      fold_columns(1, members.size(), [&](std::uint32_t to, std::uint32_t from) { monoid.fold(tree[to], tree[from]); });
      return tree[members.rank()];
    } else if constexpr (strategy::method_of<Variable> == strategy::gpu_method::atomic) {
      // The target may have an instruction for an operator that it can see.
      return collectives::reduce(members, mine, typename Variable::monoid_type::binary_operation{});
    } else {
      return collectives::reduce(members, mine, [&monoid](total x, const total& y) {
        monoid.fold(x, y);
        return x;
      });
    }
  }

  /// The same of `partial_at(0)` to `partial_at(count - 1)`.
  template <class Variable, class PartialAt>
  FALX_DETAIL_INLINE auto fold(const gpu_part<Variable>& part, std::uint32_t count, const PartialAt& partial_at) const {
    const auto& monoid = part.variable.monoid;
    // No load of a batch waits for another.
    constexpr std::uint32_t batch = sizeof(typename Variable::total) <= 16 ? target::loads_in_flight(8) : 1;
    auto mine = monoid.empty();
#pragma GCC unroll 1
    for (std::uint32_t first = members.rank(); first < count; first += batch * members.size()) {
#pragma GCC unroll 8
      for (std::uint32_t turn = 0; turn < batch; ++turn) {
        const std::uint32_t index = first + (turn * members.size());
        monoid.fold(mine, index < count ? partial_at(index) : monoid.empty());
      }
    }
    return fold(part, mine);
  }

  /// True in the one work-group that calls this last, which then sees what all leaders wrote before their calls.
  /// The count is the first word of zeroed scratch memory.
  [[nodiscard]] FALX_DETAIL_INLINE bool ends_last() const {
    bool last = false;
    if (leads()) {
      auto* const ended = objects_at<std::uint32_t>(scratch.zeroed, 0);
      last = atomics::modify<atomics::op::add, sycl::access::address_space::global_space>(
                 ended, 1U, sycl::memory_order::acq_rel, sycl::memory_scope::device) == groups - 1;
      if (last) *ended = 0;
    }
    return target::lanes::any(work_group_team{}, last);
  }
};

} // namespace falx::detail
