// sycl::usm_allocator
#pragma once

#include <falx/api/memory/usm.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sycl {

template <class T, usm::alloc Kind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared,
                "containers touch their elements on the host: use usm::alloc::host or usm::alloc::shared");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U> struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context& owner, const device& where, const property_list& = {})
      : m_context(owner), m_device(where) {}
  usm_allocator(const queue& user, const property_list& = {}) : usm_allocator(user.get_context(), user.get_device()) {}
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment>& other) noexcept
      : usm_allocator(other.m_context, other.m_device) {}

  // There is no move: an allocator must stay usable after one.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;
  ~usm_allocator() = default;

  T* allocate(std::size_t count) {
    T* memory = sycl::aligned_alloc<T>(Alignment, count, m_device, m_context, Kind);
    if (memory == nullptr && count != 0)
      falx::detail::fail(
          errc::memory_allocation,
          "usm_allocator::allocate: no room for %zu elements of %zu bytes; ask for less, or free other memory", count,
          sizeof(T));
    return memory;
  }
  void deallocate(T* memory, std::size_t) { sycl::free(memory, m_context); }

  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment>& other) const noexcept {
    return Kind == OtherKind && Alignment == OtherAlignment && m_context == other.m_context &&
           m_device == other.m_device;
  }

private:
  template <class, usm::alloc, std::size_t> friend class usm_allocator;

  context m_context;
  device m_device;
};

} // namespace sycl
