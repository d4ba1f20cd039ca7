// Finds a kernel among a file's images, for any back end that loads images.
#pragma once

#include <falx/runtime/kernel.hpp>

#include <vector>

namespace falx::detail {

/// Of the images that `where` can run, the one for the latest architecture; or null.
const device_image* best_image(table<device_image> images, const device& where);

/// The image whose table has `kernel` for `where`. Throws errc::kernel_not_supported if `kernel` is null, there is no
/// such image, or its table refuses the kernel.
const device_image& choose_image(const gpu_kernel* kernel, const char* signature, const device& where);

/// The launch's object as the device's code lays it out. Empty if that is how the host does.
std::vector<std::byte> rearrange(const kernel_launch& launch, const kernel_entry& entry);

/// Names one of `aspects`, an aspect_mask, that `where` lacks, with the remedy. Empty if it has them all.
std::string missing_aspect(std::uint64_t aspects, const device& where);

} // namespace falx::detail
