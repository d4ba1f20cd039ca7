// Where commands enter the task graph. All of this may be called from any thread.
#pragma once

#include <falx/core/exception.hpp>
#include <falx/runtime/command.hpp>
#include <falx/runtime/device.hpp>

#include <memory>
#include <optional>
#include <span>

namespace falx::detail {

enum class queue_priority { low, normal, high };

struct queue_options {
  bool in_order = false;
  bool profiling = false;
  sycl::async_handler handler; ///< if empty, asynchronous errors are printed and end the program
  queue_priority priority = queue_priority::normal;
  std::optional<native_handle> native_stream{}; ///< the one stream to use, which stays the caller's
};

class command_queue;

/// Letting go of the result does not wait: its commands still run, and the process waits for them before it exits.
std::shared_ptr<command_queue> make_queue(const device& target, queue_options options);

/// Starts `work` once every command in `after` is complete; those may be null, or of any queue and device.
/// Never waits for a host action or a user event. Throws, with nothing submitted, if the device cannot run `work`.
command_ptr submit(command_queue& queue, action work, std::span<const command_ptr> after = {});

/// Returns when all that was submitted before the call is complete.
void wait(command_queue& queue);

bool is_idle(command_queue& queue);

/// Gives the asynchronous errors that have come up, if any, to the queue's handler.
void report_errors(command_queue& queue);

/// The same when the program lets go of the queue. What the handler throws is printed, and so are errors that come
/// later and that no one asks for: none is lost silently. While the process exits it waits first, since the objects
/// that the work uses are being destroyed.
void close_queue(command_queue& queue) noexcept;

/// Of an in-order queue: a command that is complete once all that was submitted is. Null if nothing ever was.
command_ptr last_command(command_queue& queue);

/// Makes an in-order queue go on only after `other`, which is its last_command() until more is submitted.
void follow_external(command_queue& queue, const command_ptr& other);

/// The stream of a queue whose device has streams. The queue keeps to that one from now on, so that work which the
/// program puts there is in order with the queue's commands.
native_handle native_stream(command_queue& queue);

} // namespace falx::detail
