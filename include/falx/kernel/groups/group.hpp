// sycl::group
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/kernel/groups/async_copy.hpp>
#include <falx/target/grid.hpp>

#include <type_traits>

namespace sycl {

template <class T> struct is_group : std::false_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

template <int Dimensions = 1> class group : public falx::detail::group_copies {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;
  explicit group(const falx::detail::position<Dimensions>& here) noexcept : m_here(here) {}

  id_type get_group_id() const noexcept { return m_here.group; }
  id_type get_local_id() const noexcept { return m_here.local; }
  range_type get_group_range() const noexcept { return m_here.group_range; }
  range_type get_local_range() const noexcept { return m_here.local_range; }
  range_type get_max_local_range() const noexcept { return m_here.local_range; }

  std::size_t get_group_id(int dimension) const noexcept { return m_here.group[dimension]; }
  std::size_t get_local_id(int dimension) const noexcept { return m_here.local[dimension]; }
  std::size_t get_group_range(int dimension) const noexcept { return m_here.group_range[dimension]; }
  std::size_t get_local_range(int dimension) const noexcept { return m_here.local_range[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return m_here.group[dimension]; }

  std::size_t get_group_linear_id() const noexcept { return falx::detail::linearize(m_here.group, m_here.group_range); }
  std::size_t get_local_linear_id() const noexcept { return falx::detail::linearize(m_here.local, m_here.local_range); }
  std::size_t get_group_linear_range() const noexcept { return m_here.group_range.size(); }
  std::size_t get_local_linear_range() const noexcept { return m_here.local_range.size(); }

  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // Defined with h_item, in hierarchical.hpp.
  template <class WorkItemFunction> void parallel_for_work_item(const WorkItemFunction& function) const noexcept;
  template <class WorkItemFunction>
  void parallel_for_work_item(range_type logical_range, const WorkItemFunction& function) const noexcept;

  // The names of SYCL 1.2.1.
  id_type get_id() const noexcept { return get_group_id(); }
  std::size_t get_id(int dimension) const noexcept { return get_group_id(dimension); }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return m_here.group_range * m_here.local_range; }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }

  /// Equal for all items of one work-group.
  friend bool operator==(const group& lhs, const group& rhs) noexcept {
    return lhs.m_here.group == rhs.m_here.group && lhs.m_here.group_range == rhs.m_here.group_range &&
           lhs.m_here.local_range == rhs.m_here.local_range;
  }

private:
  template <bool IsPhysical, class WorkItemFunction>
  void for_each_item(range_type logical_range, const WorkItemFunction& function) const noexcept;

  falx::detail::position<Dimensions> m_here;
};

template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};

} // namespace sycl
