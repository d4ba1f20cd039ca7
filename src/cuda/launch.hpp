// Finds a kernel's code on a GPU, and launches it.
#pragma once

#include "cuda/gpu.hpp"

#include <falx/runtime/kernel.hpp>

namespace falx::detail::cuda {

/// The function that runs `launch` on `where`. Throws if there is none, or the launch is over its limits.
function_handle find_function(const gpu& where, const kernel_launch& launch);

/// Launches a grid of any size, in as many parts as the hardware needs. Writes the object's gpu_header.
void enqueue(const gpu& where, const kernel_launch& launch, scratch_memory scratch, stream_handle stream);

} // namespace falx::detail::cuda
