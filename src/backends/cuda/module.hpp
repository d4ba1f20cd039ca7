// Loads the images that falx++ embedded.
#pragma once

#include "backends/cuda/gpu.hpp"

#include <falx/runtime/kernel.hpp>

namespace falx::detail::cuda {

struct loaded_module {
  module_handle handle = nullptr;
  bool can_fail = false; ///< some kernel of it has an assertion or a kernel_error
};

/// `image` on `where`, loaded on first use. `max_registers` limits each thread, unless it is 0. Throws errc::build.
loaded_module load_module(const gpu& where, const device_image& image, unsigned max_registers);

} // namespace falx::detail::cuda
