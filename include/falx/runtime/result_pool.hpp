// Host memory for the small results of kernels. A store there reaches the host sooner than a copy does.
#pragma once

#include <falx/runtime/device.hpp>

#include <cstddef>
#include <memory>

namespace falx::detail {

inline constexpr std::size_t result_slot_bytes = 128;

/// A slot, aligned to its size, that `writer` and the host can both reach. It goes back to a pool with its last owner,
/// so keep it until the commands that use it are complete. Throws errc::memory_allocation. For any thread.
std::shared_ptr<std::byte> allocate_result_slot(const device& writer);

} // namespace falx::detail
