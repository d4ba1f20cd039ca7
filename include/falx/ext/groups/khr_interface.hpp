// sycl_khr_group_interface, without the members that need C++23's std::extents.
#pragma once

#include <falx/kernel/groups/group.hpp>
#include <falx/kernel/groups/sub_group.hpp>

#include <concepts>

#define SYCL_KHR_GROUP_INTERFACE 1

namespace falx::detail {

/// The interface of the extension over a group of SYCL 2020.
template <class Classic> class khr_group {
public:
  using id_type = Classic::id_type;
  using linear_id_type = Classic::linear_id_type;
  using range_type = Classic::range_type;
  using size_type = linear_id_type;
  static constexpr int dimensions = Classic::dimensions;
  static constexpr sycl::memory_scope fence_scope = Classic::fence_scope;

  khr_group(const Classic& g) noexcept : m_group(g) {}
  operator Classic() const noexcept { return m_group; }

  id_type id() const noexcept { return m_group.get_group_id(); }
  linear_id_type linear_id() const noexcept { return m_group.get_group_linear_id(); }
  range_type range() const noexcept { return m_group.get_group_range(); }
  size_type size() const noexcept { return m_group.get_local_linear_range(); }

  friend bool operator==(const khr_group&, const khr_group&) = default;

private:
  Classic m_group;
};

template <class Classic> Classic classic_of(const khr_group<Classic>& g) noexcept { return g; }

template <class T>
concept KhrGroup = requires(const T& g) { detail::classic_of(g); };

} // namespace falx::detail

namespace sycl::khr {

template <int Dimensions = 1> class work_group : public falx::detail::khr_group<group<Dimensions>> {
public:
  work_group(const group<Dimensions>& g) noexcept : falx::detail::khr_group<group<Dimensions>>(g) {}
};

class sub_group : public falx::detail::khr_group<sycl::sub_group> {
public:
  using khr_group::khr_group;

  size_type max_size() const noexcept { return falx::detail::target::work_item::sub_group_size(); }
};

template <class ParentGroup> class member_item;

template <falx::detail::KhrGroup Group> member_item<Group> get_member_item(const Group& g) noexcept {
  return member_item<Group>(g);
}

template <class ParentGroup> class member_item {
public:
  using id_type = ParentGroup::id_type;
  using linear_id_type = ParentGroup::linear_id_type;
  using range_type = ParentGroup::range_type;
  using size_type = ParentGroup::size_type;
  static constexpr int dimensions = ParentGroup::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  id_type id() const noexcept { return falx::detail::classic_of(m_parent).get_local_id(); }
  linear_id_type linear_id() const noexcept { return falx::detail::classic_of(m_parent).get_local_linear_id(); }
  range_type range() const noexcept { return falx::detail::classic_of(m_parent).get_local_range(); }
  constexpr size_type size() const noexcept { return 1; }

  friend bool operator==(const member_item& a, const member_item& b) noexcept {
    return a.m_parent == b.m_parent && a.linear_id() == b.linear_id();
  }

private:
  template <falx::detail::KhrGroup Group> friend member_item<Group> get_member_item(const Group& g) noexcept;
  explicit member_item(const ParentGroup& parent) noexcept : m_parent(parent) {}

  ParentGroup m_parent;
};

template <falx::detail::KhrGroup Group> bool leader_of(const Group& g) noexcept {
  return falx::detail::classic_of(g).leader();
}

/// An item is the leader of the group that holds it alone.
template <class ParentGroup> bool leader_of(const member_item<ParentGroup>&) noexcept { return true; }

} // namespace sycl::khr
