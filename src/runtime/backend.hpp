// What the runtime needs of a back end. A back end is a folder of src/backends that calls register_backend().
#pragma once

#include "runtime/stream.hpp"

#include <falx/core/image_formats.hpp>
#include <falx/core/memory_model.hpp>
#include <falx/runtime/command.hpp>
#include <falx/runtime/device.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace falx::detail {

/// One command of a command graph.
struct graph_step {
  action work;
  std::vector<std::size_t> after; ///< the places of earlier steps
};

/// The places of the steps that no other follows.
inline std::vector<std::size_t> leaves_of(std::span<const graph_step> steps) {
  std::vector<bool> is_followed(steps.size());
  for (const graph_step& step : steps)
    for (const std::size_t earlier : step.after) is_followed[earlier] = true;
  std::vector<std::size_t> leaves;
  for (std::size_t i = 0; i < steps.size(); ++i)
    if (!is_followed[i]) leaves.push_back(i);
  return leaves;
}

class device_graph {
public:
  virtual ~device_graph() = default;
};

enum class native_kind { context, stream, event };

/// Any thread may call these.
class device_operations {
public:
  virtual ~device_operations() = default;

  /// Null on failure. `alignment` is a power of two.
  virtual void* allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const = 0;
  virtual void deallocate(void* memory, sycl::usm::alloc kind, std::size_t bytes) const = 0;

  /// What no one has allocated, in this process or another.
  virtual std::size_t free_memory_bytes() const = 0;

  /// Returns when all that was issued to the device is done.
  virtual void finish() const {}

  // For a device that does not run host code.
  virtual std::shared_ptr<stream> make_stream(const stream_options&) const { return nullptr; }
  virtual event_ptr adopt_event(native_handle) const { return nullptr; }

  /// A texture of two dimensions, if the device has texture units. Throws errc::invalid if they cannot read `image`.
  virtual std::optional<native_handle> make_texture(const image_record& /*image*/) const { return std::nullopt; }
  virtual void destroy_texture(native_handle) const {}

  /// Whether a stream of the program's is on this device, and in the context that libfalx uses.
  virtual bool can_adopt_stream(native_handle) const { return false; }

  /// Null if the device cannot run `steps`, which have no host task, by itself. They must outlive the result.
  virtual std::shared_ptr<const device_graph> compile_graph(std::span<const graph_step> /*steps*/) const {
    return nullptr;
  }

  /// Whether kernels on this device can be given access to the device memory of `peer`, perhaps with atomics.
  virtual bool can_access_peer(const device& /*peer*/, bool /*atomically*/) const { return false; }
  /// Throws errc::invalid if that changes nothing.
  virtual void set_peer_access(const device& /*peer*/, bool /*enabled*/) const {}

  // For a device that can be partitioned. Its compute units are numbered through the NUMA nodes.
  virtual std::vector<unsigned> units_by_numa_node() const { return {}; }
  virtual const device* sub_device(partition_kind, unsigned /*first_unit*/, unsigned /*units*/) const {
    return nullptr;
  }

  /// For a device that runs host code: runs a kernel, a copy or a fill to its end.
  virtual void run(const action&) const {}

  /// Whether the program has paid for starting the device already.
  virtual bool is_open() const { return true; }

  virtual native_handle native_device() const { return 0; }
  virtual native_handle native_context() const { return 0; }
  virtual native_handle native_platform() const { return 0; }

  /// Where the API counts references: adds one for the program, which has asked for the object with get_native.
  virtual void retain(native_kind, native_handle) const {}
};

struct device_search {
  std::vector<const device*> devices;  ///< never destroyed
  std::string absence;                 ///< if there are none: why, and what to do about it
  std::vector<std::string> unusable{}; ///< see unusable_devices()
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

/// By a name of ONEAPI_DEVICE_SELECTOR's; or null. Of two with that name, it is the first that has devices.
const backend* backend_called(std::string_view name);

/// See offer_format().
bool is_offered(image_format format);

/// `id` must be registered.
const backend& backend_named(sycl::backend id);

} // namespace falx::detail
