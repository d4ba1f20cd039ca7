// Copies, fills and prefetches in a CUDA stream.
#pragma once

#include "backends/cuda/gpu.hpp"

#include <falx/runtime/command.hpp>

namespace falx::detail::cuda {

inline constexpr const char* copying = "copying memory"; ///< for check()

void enqueue(const copy_action& copy, stream_handle stream);
void enqueue(const fill_action& fill, stream_handle stream);
void enqueue(const gpu& where, const prefetch_action& prefetch, stream_handle stream);

} // namespace falx::detail::cuda
