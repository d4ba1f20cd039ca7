// The local memory that collectives of a work-group use.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/work_item.hpp>

#include <cstddef>

namespace falx::detail {

template <class T, std::size_t Count> struct alignas(alignof(T) < 16 ? 16 : alignof(T)) local_array {
  std::byte bytes[Count * sizeof(T)];
};

/// Uninitialised room for `Count` values per work-group, aligned for 16-byte accesses.
template <class T, std::size_t Count, class Tag> FALX_DETAIL_INLINE T* local_room() {
  return reinterpret_cast<T*>(target::work_item::static_local<local_array<T, Count>, Tag>());
}

} // namespace falx::detail
