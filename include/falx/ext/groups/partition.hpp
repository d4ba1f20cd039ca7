// The functions that make fragments, chunks and tangles.
#pragma once

#include <falx/core/config.hpp>
#include <falx/ext/groups/non_uniform.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/groups/group_functions.hpp>
#include <falx/target/failure.hpp>
#include <falx/target/lane_mask.hpp>
#include <falx/target/lanes.hpp>
#include <falx/target/tangle.hpp>
#include <falx/target/work_item.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

template <class T>
concept Divisible = std::same_as<T, sycl::sub_group> || sycl::ext::oneapi::experimental::is_user_constructed_group_v<T>;

/// The size of the largest chunk of a `T`, or 0 if it cannot be cut into chunks.
template <class T> inline constexpr std::size_t largest_chunk = 0;
template <> inline constexpr std::size_t largest_chunk<sycl::sub_group> = largest_sub_group;
template <std::size_t Size, class Parent>
inline constexpr std::size_t largest_chunk<sycl::ext::oneapi::experimental::chunk<Size, Parent>> = Size;

template <std::size_t Size, class Parent>
FALX_DETAIL_INLINE sycl::ext::oneapi::experimental::chunk<Size, Parent> chunk_of(const Parent& parent) {
  static_assert(largest_chunk<Parent> != 0, "the parent of chunked_partition must be a sub_group or a chunk");
  static_assert(largest_chunk<Parent> == 0 || Size <= largest_chunk<Parent>,
                "a chunk must be no larger than its parent");
  const auto members = members_of(parent);
  constexpr auto size = static_cast<std::uint32_t>(Size);
  if constexpr (Size > smallest_sub_group) // the optimiser removes this test from a kernel that passes it
    if (size > target::work_item::sub_group_size())
      target::failure::fail("a chunk is larger than the kernel's sub-groups; raise reqd_sub_group_size", nullptr, 0);
  check_that(members.size() % size == 0,
             "the size of a chunk must divide that of its parent; make the work-group a multiple of it");
  return {{members.lane}, {members.rank() / size, members.size() / size}};
}

template <class Label> FALX_DETAIL_INLINE auto bits_of_label(Label label) {
  if constexpr (std::is_pointer_v<Label>)
    return static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(label));
  else
    return static_cast<std::conditional_t<sizeof(Label) <= sizeof(std::uint32_t), std::uint32_t, std::uint64_t>>(label);
}

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

/// The items that pass false are group 0 of 2, and those that pass true are group 1.
template <class Parent> FALX_DETAIL_INLINE fragment<Parent> binary_partition(Parent parent, bool predicate) {
  static_assert(falx::detail::Divisible<Parent>,
                "the parent of binary_partition must be a sub_group, a fragment, a chunk or a tangle");
  const auto members = falx::detail::meeting_of(parent);
  const falx::detail::lane_mask chosen = falx::detail::target::lanes::ballot(members.team(), predicate);
  return {{members.lane, predicate ? chosen : members.mask() & ~chosen}, {predicate ? 1U : 0U, 2}};
}

/// `ChunkSize` must divide the size of `parent`.
template <std::size_t ChunkSize, class Parent>
FALX_DETAIL_INLINE chunk<ChunkSize, Parent> chunked_partition(Parent parent) {
  sycl::group_barrier(parent);
  return falx::detail::chunk_of<ChunkSize>(parent);
}

template <class Parent> FALX_DETAIL_INLINE tangle<Parent> entangle(Parent parent) {
  static_assert(std::same_as<Parent, sub_group>, "the parent of entangle must be a sub_group");
  const auto members = falx::detail::members_of(parent);
  const tangle<Parent> result({members.lane, falx::detail::target::tangle_mask() & members.mask()}, {0, 1});
  falx::detail::collectives::order_memory(members_of(result));
  return result;
}

namespace this_work_item {

/// Some of the items of the sub-group that are making this call, the caller among them.
FALX_DETAIL_INLINE fragment<sub_group> get_opportunistic_group() {
  return {{falx::detail::target::work_item::lane(), falx::detail::target::lanes::present()}, {0, 1}};
}

} // namespace this_work_item

// The names of the first version of the extension.

template <class Parent> using ballot_group [[deprecated("use fragment")]] = fragment<Parent>;
template <std::size_t Size, class Parent> using fixed_size_group [[deprecated("use chunk")]] = chunk<Size, Parent>;
template <class Parent> using tangle_group [[deprecated("use tangle")]] = tangle<Parent>;
using opportunistic_group [[deprecated("use fragment<sub_group>")]] = falx::detail::opportunistic_fragment;

namespace this_kernel {

FALX_DETAIL_INLINE falx::detail::opportunistic_fragment get_opportunistic_group() {
  return this_work_item::get_opportunistic_group();
}

} // namespace this_kernel

template <class Parent>
[[deprecated("use binary_partition")]] fragment<Parent> get_ballot_group(Parent parent, bool predicate) {
  return experimental::binary_partition(parent, predicate);
}

/// Unlike chunked_partition, this does not wait for the parent, so it may be called in divergent code.
template <std::size_t Size, class Parent>
[[deprecated("use chunked_partition")]] chunk<Size, Parent> get_fixed_size_group(Parent parent) {
  return falx::detail::chunk_of<Size>(parent);
}

template <class Parent> [[deprecated("use entangle")]] tangle<Parent> get_tangle_group(Parent parent) {
  return experimental::entangle(parent);
}

} // namespace sycl::ext::oneapi::experimental

namespace falx {

/// Splits `parent` into one fragment for each distinct `label`, numbered in the order of their leaders.
/// All items of the parent make the call, which is a barrier for them.
template <class Parent, class Label>
FALX_DETAIL_INLINE sycl::ext::oneapi::experimental::fragment<Parent> labeled_partition(Parent parent, Label label) {
  static_assert(detail::Divisible<Parent>,
                "the parent of labeled_partition must be a sub_group, a fragment, a chunk or a tangle");
  static_assert((std::integral<Label> || std::is_enum_v<Label> || std::is_pointer_v<Label>) &&
                    sizeof(Label) <= sizeof(std::uint64_t),
                "a label must be an integer of at most 64 bits, an enumeration or a pointer");
  const auto members = detail::meeting_of(parent);
  const detail::lane_mask equals = detail::target::lanes::match(members.team(), detail::bits_of_label(label));
  const std::uint32_t leader = equals.lowest();
  const detail::lane_mask leaders = detail::target::lanes::ballot(members.team(), members.lane == leader);
  return {{members.lane, equals}, {leaders.rank(leader), leaders.count()}};
}

} // namespace falx
