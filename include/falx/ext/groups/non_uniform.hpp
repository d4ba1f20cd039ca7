// Groups that are parts of a sub-group: fragment, chunk and tangle.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/kernel/groups/sub_group.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_NON_UNIFORM_GROUPS 1
#define SYCL_EXT_ONEAPI_TANGLE 1

namespace falx::detail {

/// A group's number among those made from its parent, and how many they are.
struct place_in_parent {
  std::uint32_t index;
  std::uint32_t count;
};

/// All that the three kinds have in common.
template <LaneMembers Set> class lane_group {
public:
  using id_type = sycl::id<1>;
  using range_type = sycl::range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr sycl::memory_scope fence_scope = sycl::memory_scope::sub_group;

  lane_group(Set members, place_in_parent place) noexcept : m_place(place), m_members(members) {}

  linear_id_type get_group_linear_id() const noexcept { return m_place.index; }
  linear_id_type get_local_linear_id() const noexcept { return m_members.rank(); }
  linear_id_type get_group_linear_range() const noexcept { return m_place.count; }
  linear_id_type get_local_linear_range() const noexcept { return m_members.size(); }

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }

  bool leader() const noexcept { return get_local_linear_id() == 0; }

  friend Set members_of(const lane_group& group) noexcept { return group.m_members; }

private:
  // In this order no member straddles the two registers that pass a chunk on x86, which would keep it in memory.
  place_in_parent m_place;
  Set m_members;
};

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

/// Any work-items of its parent.
template <class Parent> class fragment : public falx::detail::lane_group<falx::detail::masked_members> {
public:
  using lane_group::lane_group;
};

/// `ChunkSize` consecutive work-items of its parent.
template <std::size_t ChunkSize, class Parent>
class chunk : public falx::detail::lane_group<falx::detail::aligned_members<ChunkSize>> {
  static_assert(std::has_single_bit(ChunkSize) && ChunkSize <= falx::detail::largest_sub_group,
                "the size of a chunk must be 1, 2, 4, 8, 16, 32 or 64");

public:
  using falx::detail::lane_group<falx::detail::aligned_members<ChunkSize>>::lane_group;

  operator fragment<Parent>() const noexcept {
    const auto members = members_of(*this);
    return {{members.lane, members.mask()}, {this->get_group_linear_id(), this->get_group_linear_range()}};
  }
};

/// The work-items of its parent that came by the same control flow.
template <class Parent> class tangle : public falx::detail::lane_group<falx::detail::masked_members> {
public:
  using lane_group::lane_group;
};

template <class T> struct is_fixed_topology_group : std::false_type {};
template <int Dimensions> struct is_fixed_topology_group<group<Dimensions>> : std::true_type {};
template <> struct is_fixed_topology_group<sub_group> : std::true_type {};
template <class T> inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

template <class T> struct is_user_constructed_group : std::false_type {};
template <class Parent> struct is_user_constructed_group<fragment<Parent>> : std::true_type {};
template <std::size_t ChunkSize, class Parent>
struct is_user_constructed_group<chunk<ChunkSize, Parent>> : std::true_type {};
template <class Parent> struct is_user_constructed_group<tangle<Parent>> : std::true_type {};
template <class T> inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

/// The old opportunistic_group. It is no mere alias, as programs specialise templates for it and for ballot_group.
struct opportunistic_fragment : sycl::ext::oneapi::experimental::fragment<sycl::sub_group> {
  opportunistic_fragment(const fragment& members) noexcept : fragment(members) {}
};

} // namespace falx::detail

template <>
struct sycl::ext::oneapi::experimental::is_user_constructed_group<falx::detail::opportunistic_fragment>
    : std::true_type {};

template <class T>
  requires sycl::ext::oneapi::experimental::is_user_constructed_group_v<T>
struct sycl::is_group<T> : std::true_type {};
