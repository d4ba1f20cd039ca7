// The nodes of the task graph. All of this may be called from any thread.
#pragma once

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
};

struct prefetch_action {
  const void* memory;
  std::size_t bytes;
};

/// Runs on a thread of its own, which may block. What it throws becomes an asynchronous error of the queue.
struct host_action {
  std::function<void()> run;
  /// On a GPU queue: the GPU's context is current, and the command ends only when the queue's stream is idle.
  bool uses_native_stream = false;
};

/// std::monostate does nothing, but still orders commands.
using action = std::variant<std::monostate, kernel_launch, copy_action, fill_action, prefetch_action, host_action>;

/// An action that was submitted. It runs whether or not anyone keeps it, and lets go of its action when it has run.
class command;
using command_ptr = std::shared_ptr<command>;

enum class command_status { submitted, running, complete };

command_status status(command& subject);

/// Returns when `subject` is complete. Errors go to its queue.
void wait(command& subject);

/// Calls report_errors() on the queue of `subject`.
void report_errors(command& subject);

/// Nanoseconds on the steady clock.
struct command_times {
  std::uint64_t submitted = 0;
  std::uint64_t started = 0;
  std::uint64_t ended = 0;
};

/// Waits for `subject`. Throws errc::invalid unless its queue does profiling.
command_times profile(command& subject);

/// A command of no queue that is complete once complete_user_event() is called. It stands for the host's own use of
/// data.
command_ptr make_user_event();
void complete_user_event(command& user_event);

} // namespace falx::detail
