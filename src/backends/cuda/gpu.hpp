// An NVIDIA GPU as a device.
#pragma once

#include "backends/cuda/driver.hpp"
#include "backends/cuda/small_shared.hpp"
#include "runtime/backend.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace falx::detail::cuda {

class gpu final : public device, public device_operations {
public:
  explicit gpu(int number);

  /// Makes the GPU's primary context current on this thread. The first call creates it.
  context_handle activate() const;

  int handle() const { return m_handle; }
  small_shared_pool& small_shared() const { return m_small_shared; }
  unsigned value_of(device_attribute attribute) const;

  void* allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const override;
  void deallocate(void* memory, sycl::usm::alloc kind, std::size_t bytes) const override;
  std::shared_ptr<stream> make_stream(bool profiling) const override;
  bool is_open() const override { return m_is_open; }
  native_handle native_device() const override { return static_cast<native_handle>(m_handle); }
  native_handle native_context() const override;

private:
  int m_handle = 0;
  mutable std::once_flag m_context_made;
  mutable std::atomic<bool> m_is_open{false};
  mutable context_handle m_context = nullptr;
  mutable small_shared_pool m_small_shared;
  mutable std::mutex m_mutex;
  mutable std::map<void*, void*> m_unaligned; ///< what the driver gave, for allocations that were moved up to align
};

} // namespace falx::detail::cuda
