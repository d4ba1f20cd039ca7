// Freed device memory of a device with a driver, whose own allocations take far longer than a launch.
#pragma once

#include "runtime/memory/block_cache.hpp"

#include <falx/core/memory_model.hpp>

namespace falx::detail::device_cache {

/// From the cache or from the driver. Null on failure.
memory_block allocate(const device& owner, sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment);

/// To the cache or to the driver. With `may_be_in_use` it waits for the device first, as the driver does.
void deallocate(const device& owner, sycl::usm::alloc kind, memory_block block, bool may_be_in_use);

/// Gives all to the driver. False if there was nothing.
bool release(const device& owner);

} // namespace falx::detail::device_cache
