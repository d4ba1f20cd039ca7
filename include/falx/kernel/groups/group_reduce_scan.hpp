// Reductions and scans of the values that the work-items of a group hold.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/functional.hpp>
#include <falx/kernel/collectives/collectives.hpp>
#include <falx/kernel/groups/group_functions.hpp>

namespace falx::detail {

/// What an exclusive scan starts from when it is given no initial value.
template <class Op, class T> FALX_DETAIL_INLINE T scan_identity() {
  static_assert(sycl::has_known_identity_v<Op, T>,
                "an exclusive scan with this operator and type has no known identity "
                "to start from: pass an initial value");
  return sycl::known_identity<Op, T>::value;
}

} // namespace falx::detail

namespace sycl {

template <falx::detail::Group Group, class T, class BinaryOperation>
FALX_DETAIL_INLINE T reduce_over_group(Group g, T x, BinaryOperation binary_op) {
  return falx::detail::collectives::reduce(falx::detail::meeting_of<T, true>(g), x, binary_op);
}

template <falx::detail::Group Group, class V, class T, class BinaryOperation>
FALX_DETAIL_INLINE T reduce_over_group(Group g, V x, T init, BinaryOperation binary_op) {
  falx::detail::check_same(g, init, "reduce_over_group's init");
  return falx::detail::combine_in_order(binary_op, init, sycl::reduce_over_group(g, static_cast<T>(x), binary_op));
}

template <falx::detail::Group Group, class T, class BinaryOperation>
FALX_DETAIL_INLINE T inclusive_scan_over_group(Group g, T x, BinaryOperation binary_op) {
  return falx::detail::collectives::inclusive_scan(falx::detail::meeting_of<T, true>(g), x, binary_op);
}

template <falx::detail::Group Group, class V, class BinaryOperation, class T>
FALX_DETAIL_INLINE T inclusive_scan_over_group(Group g, V x, BinaryOperation binary_op, T init) {
  falx::detail::check_same(g, init, "inclusive_scan_over_group's init");
  const T own = sycl::inclusive_scan_over_group(g, static_cast<T>(x), binary_op);
  return falx::detail::combine_in_order(binary_op, init, own);
}

template <falx::detail::Group Group, class T, class BinaryOperation>
FALX_DETAIL_INLINE T exclusive_scan_over_group(Group g, T x, BinaryOperation binary_op) {
  const T before = falx::detail::collectives::exclusive_scan(falx::detail::meeting_of<T, true>(g), x, binary_op);
  return g.leader() ? falx::detail::scan_identity<BinaryOperation, T>() : before;
}

template <falx::detail::Group Group, class V, class T, class BinaryOperation>
FALX_DETAIL_INLINE T exclusive_scan_over_group(Group g, V x, T init, BinaryOperation binary_op) {
  falx::detail::check_same(g, init, "exclusive_scan_over_group's init");
  const T before =
      falx::detail::collectives::exclusive_scan(falx::detail::meeting_of<T, true>(g), static_cast<T>(x), binary_op);
  return g.leader() ? init : falx::detail::combine_in_order(binary_op, init, before);
}

} // namespace sycl
