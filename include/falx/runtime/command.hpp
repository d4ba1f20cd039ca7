// The nodes of the task graph. All of this may be called from any thread.
#pragma once

#include <falx/core/exception.hpp>
#include <falx/runtime/device.hpp>
#include <falx/runtime/kernel.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

namespace falx::detail {

/// Copies `planes` times `rows` rows of `row_bytes` bytes between any two kinds of memory.
struct copy_action {
  /// Bytes from one row, and from one plane, to the next.
  struct pitch {
    std::size_t row = 0;
    std::size_t plane = 0;
  };

  void* to;
  const void* from;
  std::size_t row_bytes;
  std::size_t rows = 1;
  std::size_t planes = 1;
  pitch to_pitch{};
  pitch from_pitch{};
};

/// Writes `pattern` `count` times. On a GPU a pattern that does not repeat every 4 bytes is slower than a kernel.
struct fill_action {
  void* to;
  std::vector<std::byte> pattern;
  std::size_t count;
  std::size_t rows = 1;  ///< each of `count` patterns
  std::size_t pitch = 0; ///< bytes from one row to the next
};

struct prefetch_action {
  const void* memory;
  std::size_t bytes;
};

/// Runs on a thread of its own, which may block. What it throws becomes an asynchronous error of the queue.
struct host_action {
  std::function<void()> run;
};

/// Puts work into a stream through the back end's own API, with the device's context current. The command ends when
/// that work does. On a device without streams it is a host action, whose `stream` is 0.
struct native_action {
  std::function<void(native_handle stream)> enqueue;
  /// If so, it is called like a host action, once its dependencies are complete. If not, as soon as they are issued.
  bool is_host_task = false;
};

/// All that is submitted to the queue later follows it.
struct barrier_action {
  bool follows_all; ///< whether it follows all that was submitted earlier, as well as its own dependencies
};

/// A command graph in the form that its device runs by itself.
class device_graph;

struct graph_action {
  std::shared_ptr<const device_graph> graph;
};

/// std::monostate does nothing, but still orders commands.
using action = std::variant<std::monostate, kernel_launch, copy_action, fill_action, prefetch_action, host_action,
                            native_action, barrier_action, graph_action>;

inline bool is_host_task(const action& work) {
  const auto* native = std::get_if<native_action>(&work);
  return native != nullptr ? native->is_host_task : std::holds_alternative<host_action>(work);
}

/// An action that was submitted. It runs whether or not anyone keeps it, and lets go of its action when it has run.
class command;
using command_ptr = std::shared_ptr<command>;

enum class command_status { submitted, running, complete };

command_status status(command& subject);

/// Asks no driver, so it may be false for a command that is complete.
bool is_known_complete(command& subject);

/// Whether `subject` stands for a node of a command graph, and so never runs.
bool is_recorded(command& subject);

/// Returns when `subject` is complete. Errors go to its queue. Throws errc::invalid if it was recorded, not run.
void wait(command& subject);

/// Calls report_errors() on the queue of `subject`.
void report_errors(command& subject);

enum class command_time { submitted, started, ended };

/// Nanoseconds on the steady clock. Waits until that time has come. Throws errc::invalid unless the queue does
/// profiling.
std::uint64_t profile(command& subject, command_time which);

/// Makes profile() say that `last` started when `first` did, so that it stands for a series of commands of its queue.
void count_time_from(command& last, command_ptr first);

/// A command of no queue that is complete once complete_user_event() is called. It stands for the host's own use of
/// data.
command_ptr make_user_event();
void complete_user_event(command& user_event);

/// The back end's event for `subject`, which lives as long as that does. Throws errc::invalid if it has none.
native_handle native_event(command& subject);

/// A command that is complete when an event of the back end is. The event stays the caller's.
command_ptr adopt_event(const device& where, native_handle event, sycl::async_handler on_error);

} // namespace falx::detail
