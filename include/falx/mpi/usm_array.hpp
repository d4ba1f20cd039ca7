#pragma once

#include <falx/api/api.hpp>

#include <cstddef>
#include <memory>
#include <optional>

namespace falx::detail::mpi {

/// Waits for the queue first, since kernels may still use the memory.
struct usm_deleter {
  std::optional<sycl::queue> queue;

  void operator()(void* memory) {
    queue->wait();
    sycl::free(memory, *queue);
  }
};

template <class T> using usm_array = std::unique_ptr<T[], usm_deleter>;

/// Not initialised; null if `count` is 0. Throws errc::memory_allocation.
template <class T> usm_array<T> allocate_array(const sycl::queue& queue, sycl::usm::alloc kind, std::size_t count) {
  usm_array<T> array(sycl::malloc<T>(count, queue, kind), {queue});
  if (!array && count > 0)
    fail(sycl::errc::memory_allocation,
         "no room for %zu elements of %zu bytes in %s memory of %s. Use more ranks or less data.", count, sizeof(T),
         kind == sycl::usm::alloc::host ? "pinned" : "the", device_of(queue).name.c_str());
  return array;
}

} // namespace falx::detail::mpi
