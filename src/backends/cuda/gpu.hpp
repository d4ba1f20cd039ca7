// An NVIDIA GPU as a device.
#pragma once

#include "backends/cuda/driver.hpp"
#include "backends/cuda/small_shared.hpp"
#include "runtime/backend.hpp"

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace falx::detail::cuda {

class gpu final : public backend {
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

private:
  int m_handle = 0;
  mutable std::once_flag m_context_made;
  mutable context_handle m_context = nullptr;
  mutable small_shared_pool m_small_shared;
  mutable std::mutex m_mutex;
  mutable std::map<void*, void*> m_unaligned; ///< what the driver gave, for allocations that were moved up to align
};

struct gpu_list {
  std::vector<const gpu*> gpus;
  std::string absence;
};

const gpu_list& find_gpus();

} // namespace falx::detail::cuda
