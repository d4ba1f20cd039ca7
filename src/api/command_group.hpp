// What a command group holds besides its action and its events.
#pragma once

#include "api/buffer_state.hpp"

#include <falx/api/internals.hpp>
#include <falx/api/kernel_bundle.hpp>
#include <falx/ext/graph/node.hpp>
#include <falx/kernel/stream_log.hpp>

#include <functional>
#include <optional>

namespace falx::detail {

struct stream_memory {
  std::shared_ptr<std::byte> owner;
  stream_log log;
};

struct interop_state {
  const device* where;
  std::vector<std::pair<std::uint64_t, const std::byte*>> buffers; ///< by the serial of each accessor
};

struct host_task_object {
  void* object;
  std::size_t bytes;
  const object_places* places;
  std::shared_ptr<interop_state> state;
  bool interop;
};

class graph_runner;

struct group_extras {
  std::vector<requirement> requirements;
  std::vector<std::shared_ptr<const void>> kept; ///< until the command is complete
  std::optional<host_task_object> host_task;
  std::vector<stream_memory> streams;
  std::optional<sycl::kernel_bundle<sycl::bundle_state::executable>> bundle;
  constant_values constants;
  std::uint64_t kernel_handler_serial = 0; ///< 0 if the kernel takes none
  std::function<void(const command_ptr&)> on_submitted;
  std::shared_ptr<graph_runner> graph; ///< if set, the command is its execution

  // For a command that becomes a node of a command graph.
  std::optional<sycl::ext::oneapi::experimental::node_type> node_type; ///< where the action does not tell
  std::size_t allocated_bytes = 0;
};

// Accessors: accessor.cpp.

/// An origin that bind_placeholders() must fill in.
buffer_origin make_unbound_origin(std::uint64_t flags);

/// Writes the addresses of `bound` into the placeholders in `object`. Throws errc::kernel_argument for any other one.
void bind_placeholders(void* object, std::size_t bytes, const object_places& places,
                       std::span<const requirement> bound);

/// Makes the accessors in a host task's object point to the host's copies, or gives its interop_handle the device's.
void bind_host_task(const host_task_object& task, std::span<requirement> requirements);

/// Specialization constants: specialization.cpp. Adds the requirement for the table that the kernel_handler reads.
void require_constants(group_extras& extras, const device& where);

/// Native objects: interop.cpp. While `work` runs, its thread gets its stream for that of any queue of `where`.
/// Libraries ask for the queue's stream inside a native command, and in a command graph their work would miss the
/// graph.
void stand_in_for_queues(native_action& work, const device& where);

// Submission: submission.cpp. These add to `after` what the buffers ask for.

/// Submits the group, or records it.
command_ptr submit_or_record(const queue_state& queue, action&& work, std::vector<command_ptr>& after,
                             group_extras& extras);

command_ptr submit_with_buffers(const queue_state& queue, action&& work, std::vector<command_ptr>& after,
                                std::span<const requirement> requirements, std::vector<stream_memory> streams = {});

/// Streams: stream.cpp. Submits the kernel, and returns the command that prints its output.
command_ptr submit_with_streams(const queue_state& queue, action work, std::span<const command_ptr> after,
                                std::vector<stream_memory> streams);

} // namespace falx::detail
