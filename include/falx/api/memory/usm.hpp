// Unified shared memory: allocation and queries.
#pragma once

#include <falx/api/queue.hpp>

#include <cstddef>

namespace falx::detail {

/// Null if the size overflows or the memory is not to be had. `alignment` is the user's, and may be 0.
void* usm_allocate(std::size_t alignment, std::size_t type_alignment, std::size_t count, std::size_t size,
                   const sycl::device& where, const sycl::context& owner, sycl::usm::alloc kind);

/// Host memory belongs to the whole context, so any of its devices can make it.
sycl::device any_device_of(const sycl::context& owner);

} // namespace falx::detail

namespace sycl {

// Every function has two forms: with a type it counts elements, and without one it counts bytes.

template <class T>
T* aligned_alloc(std::size_t alignment, std::size_t count, const device& where, const context& owner, usm::alloc kind,
                 const property_list& = {}) {
  return static_cast<T*>(falx::detail::usm_allocate(alignment, alignof(T), count, sizeof(T), where, owner, kind));
}
inline void* aligned_alloc(std::size_t alignment, std::size_t bytes, const device& where, const context& owner,
                           usm::alloc kind, const property_list& = {}) {
  return falx::detail::usm_allocate(alignment, 1, bytes, 1, where, owner, kind);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists
#define FALX_DETAIL_USM_FUNCTION(NAME, PARAMETERS, ...)                                                                \
  template <class T> T* NAME(FALX_DETAIL_UNWRAP PARAMETERS, const property_list& = {}) {                               \
    return sycl::aligned_alloc<T>(__VA_ARGS__);                                                                        \
  }                                                                                                                    \
  inline void* NAME(FALX_DETAIL_UNWRAP PARAMETERS, const property_list& = {}) {                                        \
    return sycl::aligned_alloc(__VA_ARGS__);                                                                           \
  }
#define FALX_DETAIL_USM_KIND(KIND, PLACE, ...)                                                                         \
  FALX_DETAIL_USM_FUNCTION(malloc_##KIND, (std::size_t count, FALX_DETAIL_UNWRAP PLACE), 0, count, __VA_ARGS__,        \
                           usm::alloc::KIND)                                                                           \
  FALX_DETAIL_USM_FUNCTION(aligned_alloc_##KIND, (std::size_t alignment, std::size_t count, FALX_DETAIL_UNWRAP PLACE), \
                           alignment, count, __VA_ARGS__, usm::alloc::KIND)
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
FALX_DETAIL_USM_KIND(device, (const device& where, const context& owner), where, owner)
FALX_DETAIL_USM_KIND(shared, (const device& where, const context& owner), where, owner)
FALX_DETAIL_USM_KIND(host, (const context& owner), falx::detail::any_device_of(owner), owner)
FALX_DETAIL_USM_KIND(device, (const queue& user), user.get_device(), user.get_context())
FALX_DETAIL_USM_KIND(shared, (const queue& user), user.get_device(), user.get_context())
FALX_DETAIL_USM_KIND(host, (const queue& user), user.get_device(), user.get_context())
FALX_DETAIL_USM_FUNCTION(malloc, (std::size_t count, const device& where, const context& owner, usm::alloc kind),
                         0, count, where, owner, kind)
FALX_DETAIL_USM_FUNCTION(malloc, (std::size_t count, const queue& user, usm::alloc kind),
                         0, count, user.get_device(), user.get_context(), kind)
FALX_DETAIL_USM_FUNCTION(aligned_alloc, (std::size_t alignment, std::size_t count, const queue& user, usm::alloc kind),
                         alignment, count, user.get_device(), user.get_context(), kind)
// clang-format on

#undef FALX_DETAIL_USM_KIND
#undef FALX_DETAIL_USM_FUNCTION

/// Throws errc::invalid unless `memory` is null or a live result of the functions above.
void free(void* memory, const context& owner);
void free(void* memory, const queue& user);

usm::alloc get_pointer_type(const void* address, const context& owner);
device get_pointer_device(const void* address, const context& owner);

} // namespace sycl
