// falx::detail::target::item_array<T>: uninitialised room for a T of each item of a work-group, owned by one thread.
#pragma once

#include <falx/core/config.hpp>

#include <cstddef>
#include <memory>

namespace falx::detail::target {

template <class T> class item_array {
public:
  item_array(const item_array&) = delete;
  item_array& operator=(const item_array&) = delete;

#if FALX_DETAIL_OFFLOAD_PASS
  explicit item_array(std::size_t /*count*/) {}
  ~item_array() {}

  T* data() { return m_own; }
  const T* data() const { return m_own; }

private:
  static constexpr std::size_t own_capacity = max_work_group_size;
#else
  explicit item_array(std::size_t count) noexcept
      : m_count(count), m_data(count <= own_capacity ? m_own : std::allocator<T>().allocate(count)) {}
  ~item_array() {
    if (m_count > own_capacity) std::allocator<T>().deallocate(m_data, m_count);
  }

  T* data() { return m_data; }
  const T* data() const { return m_data; }

private:
  /// The CPU's largest work-group could overflow the stack.
  static constexpr std::size_t own_capacity = (16384 / sizeof(T)) + 1;

  std::size_t m_count;
  T* m_data;
#endif
  union {
    T m_own[own_capacity];
  };
};

} // namespace falx::detail::target
