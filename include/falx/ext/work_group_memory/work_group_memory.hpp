// sycl_ext_oneapi_work_group_memory: local memory that a command group reserves, and a kernel uses as a variable.
#pragma once

#include <falx/api/memory/local_accessor.hpp>
#include <falx/core/properties.hpp>

#include <cstddef>
#include <type_traits>

#define SYCL_EXT_ONEAPI_WORK_GROUP_MEMORY 1

namespace sycl::ext::oneapi::experimental {

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate;

template <class T, class Properties = empty_properties_t> class work_group_memory {
  static_assert(std::is_same_v<Properties, empty_properties_t>, "no property applies to work_group_memory");

  static constexpr bool m_unbounded = std::is_unbounded_array_v<T>;
  using row = std::conditional_t<m_unbounded, std::remove_extent_t<T>, T>;

public:
  using value_type = std::remove_all_extents_t<T>;

  work_group_memory(const indeterminate_t&) {}
  work_group_memory(handler& commands)
    requires(!m_unbounded)
      : m_rows(1, commands) {}
  work_group_memory(std::size_t count, handler& commands)
    requires m_unbounded
      : m_rows(count, commands) {}

  operator T&() const { return *operator&(); }
  T* operator&() const { return reinterpret_cast<T*>(first()); }

  // NOLINTNEXTLINE(*-unconventional-assign-operator): it assigns to the memory
  const work_group_memory& operator=(const T& value) const
    requires(!std::is_array_v<T>)
  {
    *first() = value;
    return *this;
  }

  template <access::decorated IsDecorated = access::decorated::no>
  local_ptr<value_type, IsDecorated> get_multi_ptr() const {
    return local_ptr<value_type, IsDecorated>(reinterpret_cast<value_type*>(first()));
  }

private:
  row* first() const { return m_rows.get_pointer().get(); }

  local_accessor<row> m_rows;
};

} // namespace sycl::ext::oneapi::experimental
