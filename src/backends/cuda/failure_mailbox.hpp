#pragma once

#include "backends/cuda/driver.hpp"

#include <falx/runtime/failure.hpp>

namespace falx::detail::cuda {

/// Where the kernels of one stream leave the first of their errors. Needs the GPU's context, and the stream's lock.
class failure_mailbox {
public:
  /// Allocates on first use, since most programs have no kernel that can fail.
  failure_channel channel_for(const char* signature, stream_handle stream);

  /// Throws the error that is there, if any, and makes room for the next.
  void deliver(stream_handle stream);

  void release(stream_handle stream);

private:
  void* m_claimed = nullptr;
  failure_report* m_report = nullptr;
};

} // namespace falx::detail::cuda
