// Command graphs as CUDA graphs.
#pragma once

#include "backends/cuda/gpu.hpp"

namespace falx::detail::cuda {

/// Null if a kernel can fail, since its report belongs to a stream.
std::shared_ptr<const device_graph> compile_graph(const gpu& where, std::span<const graph_step> steps);

/// Two launches of one graph must not overlap, since they have the same scratch memory.
void enqueue(const device_graph& graph, stream_handle stream);

} // namespace falx::detail::cuda
