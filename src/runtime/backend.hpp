// What the task graph needs of a kind of device.
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/runtime/command.hpp>
#include <falx/runtime/device.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>

namespace falx::detail {

/// The clock of command_times.
inline std::uint64_t now_ns() {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

/// The end of one action in a stream. A fault of the device is thrown once, to whoever meets it first.
class stream_point {
public:
  virtual ~stream_point() = default;
  virtual bool is_reached() = 0;
  virtual void wait() = 0;
  /// Sets `started` and `ended`. Only after wait(), and in a stream that does profiling.
  virtual void read_times(command_times& times) = 0;
};

using point_ptr = std::shared_ptr<stream_point>;

/// A line of actions that a device runs in order, without help from the host. Any thread may call it.
class stream {
public:
  virtual ~stream() = default;
  /// Throws if the device cannot run `work`.
  virtual void admit(const action& work) = 0;
  /// Appends `work`, which is no host action, to start after `after`. It may write to a kernel's object.
  virtual point_ptr issue(const action& work, std::span<const point_ptr> after) = 0;
  virtual bool is_idle() = 0;
  virtual void wait() = 0;
  /// The native stream, with its context made current on this thread.
  virtual void* native() = 0;
};

/// Every device is one of these.
class backend : public device {
public:
  virtual ~backend() = default;
  /// Null on failure. `alignment` is a power of two.
  virtual void* allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const = 0;
  virtual void deallocate(void* memory, sycl::usm::alloc kind, std::size_t bytes) const = 0;
  /// Null where the host's threads run the actions.
  virtual std::shared_ptr<stream> make_stream(bool profiling) const = 0;
};

inline const backend& backend_of(const device& known) {
  return static_cast<const backend&>(known); // NOLINT(*-static-cast-downcast)
}

} // namespace falx::detail
