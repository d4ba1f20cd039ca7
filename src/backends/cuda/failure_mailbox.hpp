#pragma once

#include "backends/cuda/stream_memory.hpp"

#include <falx/runtime/failure.hpp>

namespace falx::detail::cuda {

/// Where the kernels of one stream leave the first of their errors. Needs the GPU's context, and the stream's lock.
class failure_mailbox {
public:
  failure_mailbox(const gpu& where, stream_handle stream) : m_stream(stream), m_claim(where, stream) {}
  failure_mailbox(const failure_mailbox&) = delete;
  failure_mailbox& operator=(const failure_mailbox&) = delete;
  ~failure_mailbox();

  /// Allocates on first use, since most programs have no kernel that can fail.
  failure_channel channel_for(const char* signature);

  /// Throws the error that is there, if any, and makes room for the next.
  void deliver();

private:
  unsigned* claimed() { return reinterpret_cast<unsigned*>(m_claim.reserve(sizeof(unsigned))); }

  stream_handle m_stream;
  stream_memory m_claim;
  failure_report* m_report = nullptr;
};

} // namespace falx::detail::cuda
