// Decides where a ready command runs: in a stream, on a pool's thread, or on a thread that waits for it.
#pragma once

#include "runtime/scheduler/graph.hpp"

#include <concepts>
#include <exception>
#include <vector>

namespace falx::detail::executor {

/// The short way for most commands of a GPU: if nothing in its queue or in `after` is unsettled, `work` goes to a
/// stream and `added` never enters the graph. Throws what the stream throws.
bool try_issue_at_once(command& added, const action& work, std::span<const command_ptr> after);

/// Starts a command that was ready when it was submitted. Throws what its stream throws.
void start_submitted(const command_ptr& ready);

/// Starts ready commands, and those that this makes ready. Errors go to their queues.
void start(std::vector<command_ptr> ready);

/// Runs work for the CPU on this thread unless it is claimed, and then what that makes ready in its queue, one by one.
void run_chain(command_ptr next);

/// Runs `subject` on this thread, if it is work for the CPU that no one has begun. This spares a waiting thread two
/// wake-ups.
bool try_run(command& subject);

/// Returns when `subject` is issued or complete.
void await_settled(command& subject);

/// Runs `step`, and makes what it throws an asynchronous error of `queue`.
template <std::invocable Step> void deferring_errors(command_queue& queue, Step step) {
  try {
    step();
  } catch (...) {
    graph::add_error(queue, std::current_exception());
  }
}

} // namespace falx::detail::executor
