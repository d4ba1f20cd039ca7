// sycl_ext_oneapi_local_memory: local memory that a kernel declares itself.
#pragma once

#include <falx/core/multi_ptr.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/target/work_item.hpp>

#include <new>
#include <type_traits>
#include <utility>

#define SYCL_EXT_ONEAPI_LOCAL_MEMORY 1

namespace sycl::ext::oneapi {

// `Site` is a new type at every call, so two calls with one `T` give two objects.

template <class T, class Site = decltype([] {}), int Dimensions>
FALX_DETAIL_INLINE local_ptr<T> group_local_memory_for_overwrite(const group<Dimensions>& team) {
  static_assert(std::is_trivially_destructible_v<T>, "an object in local memory must be trivially destructible");
  using work_item = falx::detail::target::work_item;
  T* object = work_item::static_local<T, Site>();
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (team.leader()) ::new (static_cast<void*>(object)) T;
    work_item::barrier(falx::detail::work_group_team{});
  }
  return object;
}

template <class T, class Site = decltype([] {}), int Dimensions, class... Arguments>
FALX_DETAIL_INLINE local_ptr<T> group_local_memory(const group<Dimensions>& team, Arguments&&... arguments) {
  static_assert(std::is_trivially_destructible_v<T>, "an object in local memory must be trivially destructible");
  using work_item = falx::detail::target::work_item;
  T* object = work_item::static_local<T, Site>();
  if (team.leader()) ::new (static_cast<void*>(object)) T{std::forward<Arguments>(arguments)...};
  work_item::barrier(falx::detail::work_group_team{});
  return object;
}

} // namespace sycl::ext::oneapi
