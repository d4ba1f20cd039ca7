// Memory that devices can reach. All of this may be called from any thread.
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/runtime/device.hpp>

#include <cstddef>
#include <memory>
#include <optional>

namespace falx::detail {

struct allocation {
  std::byte* base = nullptr;
  std::size_t bytes = 0;
  sycl::usm::alloc kind = sycl::usm::alloc::unknown;
  const device* owner = nullptr;
  const void* context = nullptr; ///< as given to allocate()
  std::size_t block_bytes = 0;   ///< more than `bytes` where a larger block was reused
};

/// Whether kernels on `user` can use `memory`.
bool can_reach(const device& user, const allocation& memory);

/// Null if `bytes` is 0, the memory is not to be had, or `alignment` is neither 0 nor a power of two.
/// The result is aligned to at least 128 bytes.
void* allocate(const device& owner, sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment = 0,
               const void* context = nullptr);

/// Does nothing for null. Throws errc::invalid for anything else that is not a live result of allocate().
void deallocate(void* memory);

/// The live allocation that holds `address`.
std::optional<allocation> find_allocation(const void* address);

/// Device memory from a pool, not initialised. It goes back to the pool with its last owner, so keep it until the
/// commands that use it are complete. Throws errc::memory_allocation.
std::shared_ptr<std::byte> allocate_temporary(const device& owner, std::size_t bytes);

} // namespace falx::detail
