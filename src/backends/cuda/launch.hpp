// Finds a kernel's code on a GPU, and launches it.
#pragma once

#include "backends/cuda/gpu.hpp"

#include <falx/runtime/kernel.hpp>

namespace falx::detail {

/// A kernel on one GPU. Each gpu_kernel has a list of these, which only grows.
struct loaded_kernel {
  const cuda::gpu* where;
  const kernel_entry* entry;
  const kernel_version* version; ///< null for the code that suits every launch
  cuda::function_handle function;
  unsigned max_threads;
  unsigned registers;
  std::size_t static_local_bytes;
  bool can_fail;
  bool waits_itself; ///< for the kernel before it in the stream
  const loaded_kernel* next;
};

} // namespace falx::detail

namespace falx::detail::cuda {

/// The code that runs `launch` on `where`. Throws if there is none, or the launch is over its limits.
const loaded_kernel& find_kernel(const gpu& where, const kernel_launch& launch);

/// Throws as find_kernel() would, and is quicker.
void admit_kernel(const gpu& where, const kernel_launch& launch);

/// Launches a grid of any size, in as many parts as the hardware needs. Writes `header` to the kernel object. With
/// `may_start_early` the GPU prepares the launch while the kernel before it runs, which no captured stream should ask.
void enqueue(const loaded_kernel& kernel, const kernel_launch& launch, gpu_header header, stream_handle stream,
             bool may_start_early = false);

} // namespace falx::detail::cuda
