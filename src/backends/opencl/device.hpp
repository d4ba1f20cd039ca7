// An OpenCL device, and the platform whose context it shares with the others.
#pragma once

#include "backends/opencl/driver.hpp"
#include "runtime/backend.hpp"
#include "runtime/process.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace falx::detail::opencl {

class cl_device;
class cl_stream;

/// What Falx needs and `handle` has not, for the end of "lacks"; or an empty string.
std::string lack_of(cl_device_id handle);

/// It is never destroyed.
class platform {
public:
  explicit platform(cl_platform_id handle) : m_handle(handle) { load_usm_functions(handle); }

  /// For the search alone.
  const cl_device& add(cl_device_id device);

  cl_platform_id handle() const { return m_handle; }
  bool is_open() const { return m_is_open; }

  /// The first call creates it. Throws errc::runtime in a forked child.
  cl_context context();

  /// False in a forked child, which has lost the driver's threads.
  bool is_alive() const { return m_generation == process_generation(); }

  /// Keeps `added` until it is closed and idle.
  void remember(std::shared_ptr<cl_stream> added);

  /// Returns when all that was issued to any device is done. Errors are left for the queues to report.
  void finish();

private:
  cl_platform_id m_handle;
  std::vector<cl_device_id> m_devices;
  unsigned m_generation = process_generation();
  std::once_flag m_context_made;
  std::atomic<bool> m_is_open{false};
  cl_context m_context = nullptr;
  std::mutex m_mutex;
  std::vector<std::shared_ptr<cl_stream>> m_streams;
};

class cl_device final : public device, public device_operations {
public:
  cl_device(platform& owner, cl_device_id handle, unsigned number);

  cl_device_id handle() const { return m_handle; }
  cl_context context() const { return m_platform.context(); }

  /// What to add to a time of the device's to get that of now_ns().
  std::uint64_t clock_offset() const;

  void* allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const override;
  void deallocate(void* memory, sycl::usm::alloc kind, std::size_t bytes) const override;
  std::size_t free_memory_bytes() const override {
    return global_memory_bytes - std::min(global_memory_bytes, m_allocated.load());
  }
  void finish() const override { m_platform.finish(); }
  std::shared_ptr<stream> make_stream(const stream_options& options) const override;
  event_ptr adopt_event(native_handle event) const override;
  bool can_adopt_stream(native_handle stream) const override;
  bool is_open() const override { return m_platform.is_open(); }
  native_handle native_device() const override { return reinterpret_cast<native_handle>(m_handle); }
  native_handle native_context() const override { return reinterpret_cast<native_handle>(context()); }
  native_handle native_platform() const override { return reinterpret_cast<native_handle>(m_platform.handle()); }
  void retain(native_kind kind, native_handle object) const override;

private:
  template <class T> T value_of(cl_device_info question) const {
    return ask<T>(driver.clGetDeviceInfo, m_handle, question);
  }
  aspect_set read_aspects() const;

  platform& m_platform;
  cl_device_id m_handle;
  mutable std::atomic<std::size_t> m_allocated{0}; ///< OpenCL cannot say what other processes have
  mutable std::mutex m_mutex;
  mutable std::map<void*, void*> m_unaligned; ///< what the driver gave, for allocations that were moved up to align
};

} // namespace falx::detail::opencl
