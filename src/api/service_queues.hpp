// The queues on which libfalx moves and frees data of its own accord.
#pragma once

#include <falx/runtime/queue.hpp>

#include <memory>
#include <span>
#include <vector>

namespace falx::detail {

/// Its report_errors() throws the first error.
command_queue& transfer_queue(const device& where);

/// Throws the first error that any transfer queue has met since the last call.
void report_transfer_errors();

/// Waits for `work` on the transfer queue, and throws its error.
void transfer_now(const device& where, action work);

/// Lets go of `memory` once `users` are complete, without waiting for them. If they were recorded, their graph
/// keeps it.
void release_after(std::vector<std::shared_ptr<const void>> memory, std::span<const command_ptr> users);

/// As allocate_temporary(), but before it fails it waits for what release_after() still holds.
std::shared_ptr<std::byte> allocate_patiently(const device& where, std::size_t bytes);

} // namespace falx::detail
