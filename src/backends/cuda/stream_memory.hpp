// Device memory that belongs to one stream.
#pragma once

#include "backends/cuda/gpu.hpp"

#include <cstddef>

namespace falx::detail::cuda {

/// A stream's launches run one after another, so they can all use the same block. Needs the GPU's context.
class stream_memory {
public:
  stream_memory(const gpu& where, stream_handle stream) : m_where(where), m_stream(stream) {}
  stream_memory(const stream_memory&) = delete;
  stream_memory& operator=(const stream_memory&) = delete;
  ~stream_memory() { release(); }

  /// At least `bytes` for the next launch. Whenever the block has to grow, the new one is all zero.
  std::byte* reserve(std::size_t bytes);

private:
  void release();

  const gpu& m_where;
  stream_handle m_stream;
  void* m_memory = nullptr;
  std::size_t m_bytes = 0;
};

} // namespace falx::detail::cuda
