// sycl::nd_item
#pragma once

#include <falx/core/nd_range.hpp>
#include <falx/kernel/groups/async_copy.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/kernel/groups/sub_group.hpp>
#include <falx/target/work_item.hpp>

namespace sycl::ext::oneapi::experimental {
template <int Dimensions> class root_group;
} // namespace sycl::ext::oneapi::experimental

namespace sycl {

template <int Dimensions = 1> class nd_item : public falx::detail::group_copies {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;
  explicit nd_item(const falx::detail::position<Dimensions>& here) noexcept : m_here(here) {}

  id<Dimensions> get_global_id() const noexcept { return from_origin() + m_here.offset; }
  id<Dimensions> get_local_id() const noexcept { return m_here.local; }
  id<Dimensions> get_offset() const noexcept { return m_here.offset; }
  range<Dimensions> get_global_range() const noexcept { return m_here.group_range * m_here.local_range; }
  range<Dimensions> get_group_range() const noexcept { return m_here.group_range; }
  range<Dimensions> get_local_range() const noexcept { return m_here.local_range; }
  nd_range<Dimensions> get_nd_range() const noexcept { return {get_global_range(), m_here.local_range, m_here.offset}; }

  std::size_t get_global_id(int dimension) const noexcept { return get_global_id()[dimension]; }
  std::size_t get_local_id(int dimension) const noexcept { return m_here.local[dimension]; }
  std::size_t get_group(int dimension) const noexcept { return m_here.group[dimension]; }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }
  std::size_t get_group_range(int dimension) const noexcept { return m_here.group_range[dimension]; }
  std::size_t get_local_range(int dimension) const noexcept { return m_here.local_range[dimension]; }

  std::size_t get_global_linear_id() const noexcept {
    return falx::detail::linearize(from_origin(), get_global_range());
  }
  std::size_t get_local_linear_id() const noexcept { return get_group().get_local_linear_id(); }
  std::size_t get_group_linear_id() const noexcept { return get_group().get_group_linear_id(); }

  group<Dimensions> get_group() const noexcept { return group<Dimensions>(m_here); }
  sub_group get_sub_group() const noexcept {
    return sub_group({static_cast<std::uint32_t>(get_local_linear_id()), //
                      static_cast<std::uint32_t>(m_here.local_range.size())});
  }

  ext::oneapi::experimental::root_group<Dimensions> ext_oneapi_get_root_group() const noexcept {
    return ext::oneapi::experimental::root_group<Dimensions>(*this);
  }

  /// The SYCL 1.2.1 spelling of group_barrier(). It orders both local and global memory.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    falx::detail::target::work_item::barrier(falx::detail::work_group_team{});
  }

  /// The SYCL 1.2.1 spelling of a fence within the work-group.
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    falx::detail::target::work_item::work_group_fence();
  }

  friend bool operator==(const nd_item& lhs, const nd_item& rhs) noexcept {
    return lhs.get_nd_range() == rhs.get_nd_range() && lhs.get_global_id() == rhs.get_global_id();
  }

private:
  id<Dimensions> from_origin() const noexcept {
    return m_here.group * id<Dimensions>(m_here.local_range) + m_here.local;
  }

  falx::detail::position<Dimensions> m_here;
};

} // namespace sycl
