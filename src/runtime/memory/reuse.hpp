// What the keepers of unused memory need of the allocator.
#pragma once

#include <falx/runtime/device.hpp>

namespace falx::detail {

/// As deallocate(), for memory that no command uses any more: it does not wait for the device.
void deallocate_unused(void* memory);

/// Gives the unused memory that libfalx keeps on `owner` back to the driver. False if there was none.
bool release_unused_memory(const device& owner);

/// Has release_unused_memory() call `release` first, which passes what it keeps to deallocate_unused(). For the
/// initialiser of a variable of libfalx.
bool register_keeper(bool (*release)(const device& owner)) noexcept;

} // namespace falx::detail
