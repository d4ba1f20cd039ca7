// Small shared allocations of a GPU. A page that moves to the GPU and back takes far longer than a launch, so one that
// only receives the results of reductions stays with the host, and the GPU writes across the bus. Atomics across the
// bus are slow, so a page that a kernel's own code is given moves as usual. Values are the same either way.
#pragma once

#include "backends/cuda/driver.hpp"

#include <falx/runtime/kernel.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>

namespace falx::detail::cuda {

/// Any thread may call these, with the GPU's context current.
class small_shared_pool {
public:
  /// A page of its own, or null if the request is not small or no page is left.
  void* allocate(std::size_t bytes, std::size_t alignment);

  bool owns(const void* memory) const { return page_of(memory).has_value(); }

  /// The GPU must be done with `memory`.
  void deallocate(void* memory, int device);

  /// Decides where the pages that `launch` points to live. Call it before the launch enters `stream`.
  void place_for(const kernel_launch& launch, int device, stream_handle stream);

private:
  enum class use : unsigned char { free, unknown, results, kernels };

  static constexpr std::size_t page_bytes = 4096; ///< the unit of the driver's advice
  static constexpr std::size_t small_bytes = 256;
  static constexpr std::size_t page_count = 64;

  std::optional<std::size_t> page_of(const void* address) const;
  std::byte* start_of(std::size_t page) const { return m_first + (page * page_bytes); }
  void change(std::size_t page, use next, int device, stream_handle stream);

  std::atomic<std::byte*> m_first{nullptr};
  std::mutex m_mutex;
  std::array<use, page_count> m_uses{};
};

} // namespace falx::detail::cuda
