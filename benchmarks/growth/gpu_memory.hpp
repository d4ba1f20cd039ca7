#pragma once

#include <cstddef>

namespace falx::bench {

/// What all processes have taken of the current GPU's memory.
std::size_t gpu_bytes_in_use();

} // namespace falx::bench
