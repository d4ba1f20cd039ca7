// Where commands enter the task graph. All of this may be called from any thread.
#pragma once

#include <falx/core/exception.hpp>
#include <falx/runtime/command.hpp>
#include <falx/runtime/device.hpp>

#include <memory>
#include <span>

namespace falx::detail {

struct queue_options {
  bool in_order = false;
  bool profiling = false;
  sycl::async_handler handler; ///< if empty, asynchronous errors are printed and end the program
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
/// later and that no one asks for: none is lost silently.
void report_last_errors(command_queue& queue) noexcept;

/// The stream of a queue whose device has streams.
native_handle native_stream(command_queue& queue);

} // namespace falx::detail
