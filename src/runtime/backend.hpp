// What the runtime needs of a back end. A back end is a folder of src/backends that calls register_backend().
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/runtime/command.hpp>
#include <falx/runtime/device.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
  virtual native_handle native() = 0;
};

/// Any thread may call these.
class device_operations {
public:
  virtual ~device_operations() = default;

  /// Null on failure. `alignment` is a power of two.
  virtual void* allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const = 0;
  virtual void deallocate(void* memory, sycl::usm::alloc kind, std::size_t bytes) const = 0;

  /// Null for a device that runs host code.
  virtual std::shared_ptr<stream> make_stream(bool /*profiling*/) const { return nullptr; }

  /// For a device that runs host code: runs a kernel, a copy or a fill to its end.
  virtual void run(const action&) const {}

  /// Whether the program has paid for starting the device already.
  virtual bool is_open() const { return true; }

  virtual native_handle native_device() const { return 0; }
  virtual native_handle native_context() const { return 0; }
};

struct device_search {
  std::vector<const device*> devices; ///< never destroyed
  std::string absence;                ///< if there are none: why, and what to do about it
};

struct backend {
  sycl::backend id;
  std::string_view platform_name;
  std::span<const std::string_view> selector_names; ///< what ONEAPI_DEVICE_SELECTOR calls it
  const device_search& (*find_devices)();           ///< searches at the first call
};

/// For the initialiser of a variable of libfalx, which runs before any code of the program. `added` is kept.
bool register_backend(const backend& added) noexcept;

/// In the order of sycl::backend, with the CPU's last.
std::span<const backend* const> backends();

/// `id` must be registered.
const backend& backend_named(sycl::backend id);

} // namespace falx::detail
