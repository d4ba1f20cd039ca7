// sycl_ext_oneapi_root_group: all work-items of a kernel as one group, with a barrier.
#pragma once

#include <falx/api/internals.hpp>
#include <falx/ext/launch_queries/launch_queries.hpp>
#include <falx/kernel/groups/group_functions.hpp>
#include <falx/kernel/this_work_item.hpp>
#include <falx/target/root_barrier.hpp>

#include <cstddef>

#define SYCL_EXT_ONEAPI_ROOT_GROUP 1

namespace sycl::ext::oneapi::experimental {

struct use_root_sync_key : falx::detail::static_property_key {
  using value_t = property_value<use_root_sync_key>;

  template <class...> static constexpr void apply(falx::detail::kernel_attributes& attributes) {
    attributes.uses_root_sync = 1;
  }
};
inline constexpr use_root_sync_key::value_t use_root_sync;

enum class execution_scope { work_item, sub_group, work_group, root_group };

template <int Dimensions> class root_group {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  explicit root_group(const nd_item<Dimensions>& item) : m_item(item) {}

  id_type get_group_id() const { return {}; }
  id_type get_local_id() const { return m_item.get_global_id(); }
  range_type get_group_range() const { return range_type() + 1; }
  range_type get_local_range() const { return m_item.get_global_range(); }
  range_type get_max_local_range() const { return get_local_range(); }
  std::size_t get_group_linear_id() const { return 0; }
  std::size_t get_local_linear_id() const { return m_item.get_global_linear_id(); }
  std::size_t get_group_linear_range() const { return 1; }
  std::size_t get_local_linear_range() const { return get_local_range().size(); }
  bool leader() const { return get_local_linear_id() == 0; }

  template <execution_scope Scope>
    requires(Scope != execution_scope::root_group)
  auto get_id() const {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_id();
    else if constexpr (Scope == execution_scope::work_group)
      return m_item.get_group().get_group_id();
    else
      return id<1>(m_item.get_group_linear_id() * sub_groups_in_group() + m_item.get_sub_group().get_group_linear_id());
  }

  template <execution_scope Scope>
    requires(Scope != execution_scope::root_group)
  auto get_range() const {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_range();
    else if constexpr (Scope == execution_scope::work_group)
      return m_item.get_group_range();
    else
      return range<1>(m_item.get_group_range().size() * sub_groups_in_group());
  }

  template <execution_scope Scope> std::size_t get_linear_id() const {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_linear_id();
    else
      return falx::detail::linearize(get_id<Scope>(), get_range<Scope>());
  }
  template <execution_scope Scope> std::size_t get_linear_range() const { return get_range<Scope>().size(); }

private:
  std::size_t sub_groups_in_group() const { return m_item.get_sub_group().get_group_linear_range(); }

  nd_item<Dimensions> m_item;
};

namespace this_work_item {
template <int Dimensions> root_group<Dimensions> get_root_group() {
  return root_group<Dimensions>(khr::this_nd_item<Dimensions>());
}
} // namespace this_work_item

namespace this_kernel {
using this_work_item::get_root_group;
} // namespace this_kernel

} // namespace sycl::ext::oneapi::experimental

namespace sycl {

template <int Dimensions>
FALX_DETAIL_INLINE void group_barrier(ext::oneapi::experimental::root_group<Dimensions> root,
                                      memory_scope scope = memory_scope::device) {
  constexpr auto work_group = ext::oneapi::experimental::execution_scope::work_group;
  if (scope == memory_scope::system) falx::detail::atomics::fence(memory_order::acq_rel, scope);
  falx::detail::target::root_barrier(root.template get_linear_id<work_group>(),
                                     root.template get_linear_range<work_group>());
  if (scope == memory_scope::system) falx::detail::atomics::fence(memory_order::acq_rel, scope);
}

} // namespace sycl
