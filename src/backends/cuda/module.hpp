// Loads the images that falx++ embedded.
#pragma once

#include "backends/cuda/gpu.hpp"

#include <falx/runtime/image.hpp>

namespace falx::detail::cuda {

/// The most registers that a thread of one kernel may have. With 0 it has no effect.
struct register_limit {
  unsigned registers;
  const char* kernel;
};

/// `image` of `file` on `where`, loaded on first use. Under a limit it lacks the other kernels. Throws errc::build.
module_handle load_module(const gpu& where, const device_file& file, const device_image& image, register_limit limit);

} // namespace falx::detail::cuda
