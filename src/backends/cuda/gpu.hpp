// An NVIDIA GPU as a device.
#pragma once

#include "backends/cuda/clock.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/small_shared.hpp"
#include "backends/cuda/staging.hpp"
#include "runtime/backend.hpp"
#include "runtime/process.hpp"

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
  gpu_clock& clock() const { return m_clock; }
  copy_staging& staging() const { return m_staging; }
  bool has_memory_pools() const { return m_has_memory_pools; }

  /// Held while a stream captures a graph. Waiting for the whole GPU meanwhile would ruin the capture.
  std::recursive_mutex& capture_mutex() const { return m_capture_mutex; }

  unsigned value_of(device_attribute attribute) const;

  void* allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const override;
  void deallocate(void* memory, sycl::usm::alloc kind, std::size_t bytes) const override;
  std::size_t free_memory_bytes() const override;
  void finish() const override;
  std::shared_ptr<stream> make_stream(const stream_options& options) const override;
  event_ptr adopt_event(native_handle event) const override;
  std::shared_ptr<const device_graph> compile_graph(std::span<const graph_step> steps) const override;
  std::optional<native_handle> make_texture(const image_record& image) const override;
  void destroy_texture(native_handle texture) const override;
  bool can_adopt_stream(native_handle stream) const override;
  bool can_access_peer(const device& peer, bool atomically) const override;
  void set_peer_access(const device& peer, bool enabled) const override;
  bool is_open() const override { return m_is_open; }
  native_handle native_device() const override { return static_cast<native_handle>(m_handle); }
  native_handle native_context() const override;

private:
  /// What only the extensions ask about.
  void read_hardware();

  /// Throws errc::runtime in a forked child.
  void check_process() const;

  int m_handle = 0;
  bool m_has_memory_pools = false;
  unsigned m_generation = process_generation();
  mutable std::once_flag m_context_made;
  mutable std::atomic<bool> m_is_open{false};
  mutable std::atomic<std::size_t> m_allocations{0}; ///< of device memory
  mutable context_handle m_context = nullptr;
  mutable small_shared_pool m_small_shared;
  mutable gpu_clock m_clock;
  mutable copy_staging m_staging;
  mutable std::recursive_mutex m_capture_mutex;
  mutable std::mutex m_mutex;
  mutable std::map<void*, void*> m_unaligned; ///< what the driver gave, for allocations that were moved up to align
};

} // namespace falx::detail::cuda
