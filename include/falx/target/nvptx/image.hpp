// The GPU code of the file being compiled.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/kernel.hpp>

namespace falx::detail::nvptx {

#if FALX_DETAIL_HAS_GPU_CODE && !FALX_DETAIL_GPU_PASS

/// The file's kernels, then its SYCL_EXTERNAL functions: apart, so that a kernel is never linked with another file's
/// kernel of the same name. falx++ adds the definition to the object file and makes it local to that file.
extern "C" [[gnu::visibility("hidden")]] const device_image __falx_images[2];

constexpr const device_image* this_image = &__falx_images[0];

// Priority 101 comes before the constructors of globals, which may launch kernels, and after their destructors.
[[gnu::constructor(101)]] static void register_images() {
  for (const device_image& image : __falx_images)
    if (image.ptx[0] != 0) register_image(image);
}

[[gnu::destructor(101)]] static void withdraw_images() {
  for (const device_image& image : __falx_images)
    if (image.ptx[0] != 0) withdraw_image(image);
}

#else

constexpr const device_image* this_image = nullptr;

#endif

} // namespace falx::detail::nvptx
