// Keeps NVIDIA's driver running until the program's static objects are gone.
#pragma once

#include "backends/cuda/driver.hpp"

namespace falx::detail::cuda {

/// Has the process wait for the work in `context` before it ends, so that what kernels printed still appears.
void finish_at_exit(context_handle context);

} // namespace falx::detail::cuda
