#pragma once

#include "backends/cuda/gpu.hpp"

namespace falx::detail::cuda {

std::shared_ptr<stream> make_stream(const gpu& where, bool profiling);

} // namespace falx::detail::cuda
