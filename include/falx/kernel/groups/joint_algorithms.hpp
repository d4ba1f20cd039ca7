// The algorithms in which the work-items of a group share a range in memory.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/functional.hpp>
#include <falx/kernel/collectives/collectives.hpp>
#include <falx/kernel/groups/group_functions.hpp>
#include <falx/kernel/groups/group_reduce_scan.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace falx::detail {

/// The pointer inside a multi_ptr. Pointers and other random-access iterators stay as they are.
template <class Ptr> FALX_DETAIL_INLINE auto plain_iterator(const Ptr& position) {
  if constexpr (requires { position.get(); })
    return position.get();
  else
    return position;
}

template <class Ptr> using element_type_t = std::remove_cvref_t<decltype(*std::declval<Ptr>())>;

/// The length of the range that all members of `group` pass.
template <class Ptr>
FALX_DETAIL_INLINE std::size_t elements_between(const Group auto& group, const Ptr& first, const Ptr& last) {
  check_same(group, plain_iterator(first), "the start of a joint algorithm's range");
  check_same(group, plain_iterator(last), "the end of a joint algorithm's range");
  check_that(plain_iterator(last) - plain_iterator(first) >= 0,
             "a joint algorithm's range must not end before it starts");
  return static_cast<std::size_t>(plain_iterator(last) - plain_iterator(first));
}

template <bool Inclusive, class T, class InPtr, class OutPtr, class Op, class... Init>
FALX_DETAIL_INLINE OutPtr joint_scan(const Group auto& group, InPtr first, InPtr last, OutPtr result, Op op,
                                     const Init&... init) {
  const std::size_t count = elements_between(group, first, last);
  check_same(group, plain_iterator(result), "a joint scan's result");
  (check_same(group, init, "a joint scan's init"), ...);
  if (sizeof...(Init) == 0 && count == 0)
    sycl::group_barrier(group);
  else
    collectives::joint_scan<Inclusive, T>(meeting_of<T>(group), plain_iterator(first), count, plain_iterator(result),
                                          op, init...);
  return result + static_cast<std::ptrdiff_t>(count);
}

} // namespace falx::detail

namespace sycl {

template <falx::detail::Group Group, class Ptr, class Predicate>
FALX_DETAIL_INLINE bool joint_any_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return falx::detail::collectives::joint_any(falx::detail::meeting_of(g), falx::detail::plain_iterator(first),
                                              falx::detail::elements_between(g, first, last), pred);
}

template <falx::detail::Group Group, class Ptr, class Predicate>
FALX_DETAIL_INLINE bool joint_all_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, [pred](auto&& x) { return !pred(x); });
}

template <falx::detail::Group Group, class Ptr, class Predicate>
FALX_DETAIL_INLINE bool joint_none_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, pred);
}

template <falx::detail::Group Group, class Ptr, class T, class BinaryOperation>
FALX_DETAIL_INLINE T joint_reduce(Group g, Ptr first, Ptr last, T init, BinaryOperation binary_op) {
  const std::size_t count = falx::detail::elements_between(g, first, last);
  falx::detail::check_same(g, init, "joint_reduce's init");
  if (count == 0) {
    sycl::group_barrier(g);
    return init;
  }
  const T total = falx::detail::collectives::joint_reduce<T>(falx::detail::meeting_of<T>(g),
                                                             falx::detail::plain_iterator(first), count, binary_op);
  return falx::detail::combine_in_order(binary_op, init, total);
}

/// An empty range gives the operator's known identity, or else a value-initialised element.
template <falx::detail::Group Group, class Ptr, class BinaryOperation>
FALX_DETAIL_INLINE falx::detail::element_type_t<Ptr> joint_reduce(Group g, Ptr first, Ptr last,
                                                                  BinaryOperation binary_op) {
  using value = falx::detail::element_type_t<Ptr>;
  if (const std::size_t count = falx::detail::elements_between(g, first, last); count != 0)
    return falx::detail::collectives::joint_reduce<value>(falx::detail::meeting_of<value>(g),
                                                          falx::detail::plain_iterator(first), count, binary_op);
  sycl::group_barrier(g);
  if constexpr (has_known_identity_v<BinaryOperation, value>)
    return known_identity<BinaryOperation, value>::value;
  else
    return falx::detail::blank<value>();
}

template <falx::detail::Group Group, class InPtr, class OutPtr, class T, class BinaryOperation>
FALX_DETAIL_INLINE OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, T init,
                                               BinaryOperation binary_op) {
  return falx::detail::joint_scan<false, T>(g, first, last, result, binary_op, init);
}

template <falx::detail::Group Group, class InPtr, class OutPtr, class BinaryOperation>
FALX_DETAIL_INLINE OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                               BinaryOperation binary_op) {
  const auto init = falx::detail::scan_identity<BinaryOperation, falx::detail::element_type_t<OutPtr>>();
  return sycl::joint_exclusive_scan(g, first, last, result, init, binary_op);
}

template <falx::detail::Group Group, class InPtr, class OutPtr, class BinaryOperation, class T>
FALX_DETAIL_INLINE OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                               BinaryOperation binary_op, T init) {
  return falx::detail::joint_scan<true, T>(g, first, last, result, binary_op, init);
}

template <falx::detail::Group Group, class InPtr, class OutPtr, class BinaryOperation>
FALX_DETAIL_INLINE OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                               BinaryOperation binary_op) {
  return falx::detail::joint_scan<true, falx::detail::element_type_t<OutPtr>>(g, first, last, result, binary_op);
}

} // namespace sycl
