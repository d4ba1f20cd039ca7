// How a back end takes actions for a device that runs them without help from the host.
#pragma once

#include <falx/runtime/command.hpp>
#include <falx/runtime/queue.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace falx::detail {

/// The clock of profile().
inline std::uint64_t now_ns() {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

/// The end of an action in a stream. A fault of the device is thrown once, to whoever meets it first.
class stream_event {
public:
  virtual ~stream_event() = default;

  /// Asks no driver, so it may be false after the event is reached.
  virtual bool is_known_reached() const = 0;
  virtual bool is_reached() = 0;
  virtual void wait() = 0;

  // In a timed stream. Each waits for its own time, and gives it as now_ns() would.
  virtual std::uint64_t start_time() = 0;
  virtual std::uint64_t end_time() = 0;

  virtual native_handle native() = 0;
};

using event_ptr = std::shared_ptr<stream_event>;

struct stream_options {
  bool timed = false;
  queue_priority priority = queue_priority::normal;
  std::optional<native_handle> native{}; ///< a stream of the program's to use
};

/// Actions that a device runs one after another. Any thread may call it.
class stream {
public:
  virtual ~stream() = default;

  /// Throws if the device cannot run `work`.
  virtual void admit(const action& work) = 0;

  /// Appends `work`, which is no host or native action, to start after `after`. Those may be events of any back end.
  /// It may write to a kernel's object. `continues_chain` says that `work` depends on the action before it anyway.
  virtual event_ptr issue(const action& work, std::span<const event_ptr> after, bool continues_chain) = 0;

  /// Nothing more will be issued. Its events may still be used.
  virtual void close() = 0;

  /// Asks no driver, and counts only what issue() was given.
  virtual bool is_known_idle() const = 0;
  virtual bool is_idle() = 0;
  virtual void wait() = 0;

  /// The native stream, with its context made current on this thread.
  virtual native_handle native() = 0;
};

} // namespace falx::detail
