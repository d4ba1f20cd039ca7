// Loads the images that falx++ embedded.
#pragma once

#include "backends/cuda/gpu.hpp"

#include <falx/runtime/image.hpp>

namespace falx::detail::cuda {

/// `image` of `file` on `where`, loaded on first use. `max_registers` limits each thread, unless it is 0. Throws
/// errc::build.
module_handle load_module(const gpu& where, const device_file& file, const device_image& image, unsigned max_registers);

} // namespace falx::detail::cuda
