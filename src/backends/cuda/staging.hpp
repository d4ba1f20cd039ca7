// Large copies between device memory and pageable host memory.
//
// The GPU reads and writes only pinned memory. The driver moves pageable data through that with one thread, which is
// several times slower than the bus. Here all the CPU's threads fill one chunk while the GPU moves another.
#pragma once

#include "backends/cuda/handles.hpp"

#include <falx/runtime/command.hpp>

#include <array>
#include <cstddef>
#include <mutex>

namespace falx::detail::cuda {

/// Any thread may call it, with the GPU's context current.
class copy_staging {
public:
  /// False if the driver had better do it. Like the driver's, the copy is done with the host's memory on return.
  bool try_copy(const copy_action& copy, stream_handle stream);

private:
  struct chunk {
    std::byte* memory = nullptr;
    unique_event moved; ///< after the GPU's latest use of it
  };

  bool has_chunks(std::size_t bytes);
  void upload(const copy_action& copy, std::size_t piece, stream_handle stream);
  void download(const copy_action& copy, std::size_t piece, stream_handle stream);

  std::mutex m_mutex;
  std::size_t m_bytes_unstaged = 0;
  std::array<chunk, 3> m_chunks;
};

} // namespace falx::detail::cuda
