// The group functions that wait, vote or move values.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/memory_model.hpp>
#include <falx/kernel/collectives/collectives.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/groups/uniform_check.hpp>
#include <falx/target/atomics.hpp>
#include <falx/target/failure.hpp>
#include <falx/target/lanes.hpp>
#include <falx/target/work_item.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

/// The members of `group`, for the one collective that follows. SYCL makes every group function a barrier.
template <class T = bool, bool Rounds = false> FALX_DETAIL_INLINE auto meeting_of(const Group auto& group) {
  static_assert(std::is_trivially_copyable_v<T>, "a group function passes values between work-items as bytes, so their "
                                                 "type must be trivially copyable");
  const auto members = members_of(group);
  collectives::order_memory<Rounds>(members);
  return members;
}

/// In checked mode, fails unless all members of `group` pass the same `value`.
template <class T> FALX_DETAIL_INLINE void check_same(const Group auto& group, const T& value, const char* what) {
  if constexpr (checked) expect_same(members_of(group).team(), value, what);
}

/// In checked mode, fails with `message` unless `precondition` holds.
FALX_DETAIL_INLINE void check_that(bool precondition, const char* message) {
  if (checked && !precondition) target::failure::fail(message, nullptr, 0);
}

/// The `x` of the member of rank `source`, or the caller's own if there is no such member.
template <class T> FALX_DETAIL_INLINE T select_or_keep(const Group auto& group, const T& x, std::uint64_t source) {
  const auto members = meeting_of<T>(group);
  return collectives::select(members, x, source < members.size() ? static_cast<std::uint32_t>(source) : members.rank());
}

/// The same, for the source that is a step of `n` from the caller.
template <lane_step Way, class Lanes = target::lanes, Group G, class T>
FALX_DETAIL_INLINE T step_or_keep(const G& group, const T& x, std::uint64_t n) {
  if constexpr (std::same_as<G, sycl::sub_group> && requires { Lanes::template step<Way>(x, 0U, 0U); }) {
    return Lanes::template step<Way>(x, static_cast<std::uint32_t>(n), meeting_of<T>(group).size());
  } else {
    const std::uint64_t own = group.get_local_linear_id();
    return detail::select_or_keep(group, x,
                                  Way == lane_step::above ? own + n : (Way == lane_step::below ? own - n : own ^ n));
  }
}

} // namespace falx::detail

namespace sycl {

template <falx::detail::Group Group>
FALX_DETAIL_INLINE void group_barrier(Group g, memory_scope scope = Group::fence_scope) {
  const bool wide = scope == memory_scope::device || scope == memory_scope::system;
  if (wide) falx::detail::atomics::fence(memory_order::acq_rel, scope);
  if (Group::fence_scope == memory_scope::sub_group && scope == memory_scope::work_group)
    falx::detail::target::work_item::work_group_fence();
  using falx::detail::members_of;
  falx::detail::target::lanes::barrier(members_of(g).team());
  if (wide) falx::detail::atomics::fence(memory_order::acq_rel, scope);
}

template <falx::detail::Group Group, class T>
FALX_DETAIL_INLINE T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0) {
  falx::detail::check_same(g, local_linear_id, "group_broadcast's id");
  falx::detail::check_that(local_linear_id < g.get_local_linear_range(),
                           "group_broadcast's id must be less than the size of the group");
  return falx::detail::collectives::broadcast(falx::detail::meeting_of<T>(g), x,
                                              static_cast<std::uint32_t>(local_linear_id));
}

template <falx::detail::Group Group, class T>
FALX_DETAIL_INLINE T group_broadcast(Group g, T x, typename Group::id_type local_id) {
  const std::size_t linear_id = falx::detail::linearize(local_id, g.get_local_range());
  return sycl::group_broadcast(g, x, static_cast<Group::linear_id_type>(linear_id));
}

template <falx::detail::Group Group> FALX_DETAIL_INLINE bool any_of_group(Group g, bool pred) {
  return falx::detail::target::lanes::any(falx::detail::meeting_of(g).team(), pred);
}
template <falx::detail::Group Group> FALX_DETAIL_INLINE bool all_of_group(Group g, bool pred) {
  return !sycl::any_of_group(g, !pred);
}
template <falx::detail::Group Group> FALX_DETAIL_INLINE bool none_of_group(Group g, bool pred) {
  return !sycl::any_of_group(g, pred);
}

template <falx::detail::Group Group, class T, class Predicate>
FALX_DETAIL_INLINE bool any_of_group(Group g, T x, Predicate pred) {
  return sycl::any_of_group(g, static_cast<bool>(pred(x)));
}
template <falx::detail::Group Group, class T, class Predicate>
FALX_DETAIL_INLINE bool all_of_group(Group g, T x, Predicate pred) {
  return sycl::all_of_group(g, static_cast<bool>(pred(x)));
}
template <falx::detail::Group Group, class T, class Predicate>
FALX_DETAIL_INLINE bool none_of_group(Group g, T x, Predicate pred) {
  return sycl::none_of_group(g, static_cast<bool>(pred(x)));
}

// These four take work-groups too. An item whose source is outside the group gets its own value.

template <falx::detail::Group Group, class T>
FALX_DETAIL_INLINE T shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1) {
  falx::detail::check_same(g, delta, "shift_group_left's delta");
  return falx::detail::step_or_keep<falx::detail::lane_step::above>(g, x, delta);
}

template <falx::detail::Group Group, class T>
FALX_DETAIL_INLINE T shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1) {
  falx::detail::check_same(g, delta, "shift_group_right's delta");
  return falx::detail::step_or_keep<falx::detail::lane_step::below>(g, x, delta);
}

template <falx::detail::Group Group, class T>
FALX_DETAIL_INLINE T permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask) {
  falx::detail::check_same(g, mask, "permute_group_by_xor's mask");
  return falx::detail::step_or_keep<falx::detail::lane_step::flipped>(g, x, mask);
}

template <falx::detail::Group Group, class T>
FALX_DETAIL_INLINE T select_from_group(Group g, T x, typename Group::id_type remote_local_id) {
  return falx::detail::select_or_keep(g, x, falx::detail::linearize(remote_local_id, g.get_local_range()));
}

} // namespace sycl
