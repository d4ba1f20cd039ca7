// The few collectives that every group function is made of, in the form that suits the target.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/by_folding.hpp>
#include <falx/kernel/collectives/by_shuffles.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/target/lanes.hpp>

#include <type_traits>

namespace falx::detail {

/// Every member makes the same call. `x` is of any trivially copyable type, and `op` is associative and gets its
/// operands in the order of ranks. Calls may follow each other with nothing between them. One on a work-group is also
/// a barrier; one within a sub-group orders memory accesses only together with order_memory.
///
///     order_memory<Rounds>(members)              `Rounds` tells that a reduction or scan follows
///     select(members, x, source)                 the `x` of rank `source`, which is less than the size
///     broadcast(members, x, source)              the same, where all members name one source
///     reduce(members, x, op)                     of all members, with the same bits for each
///     inclusive_scan(members, x, op)
///     exclusive_scan(members, x, op)             unspecified for rank 0
///     exclusive_scan_with_total(members, x, op)  a `scanned`
///
/// These work on `count` elements in memory, and are barriers on both sides. They compute in `T`.
///
///     joint_any(members, first, count, predicate)
///     joint_reduce<T>(members, first, count, op)                             `count` > 0
///     joint_scan<Inclusive, T>(members, first, count, result, op[, init])    without `init`: inclusive, `count` > 0
using collectives = std::conditional_t<target::lanes::side_by_side, by_shuffles, by_folding<target::lanes>>;

} // namespace falx::detail
