// The GPU code of the file being compiled.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/kernel.hpp>

namespace falx::detail::cuda {

#if FALX_DETAIL_HAS_GPU_CODE && !FALX_DETAIL_GPU_PASS

/// The file's kernels, then its SYCL_EXTERNAL functions: apart, so that a kernel is never linked with another file's
/// kernel of the same name. falx++ adds the definition to the object file and makes it local to that file.
extern "C" [[gnu::visibility("hidden")]] const device_image __falx_images[2];

constexpr const device_image* this_image = &__falx_images[0];

// Priority 101 comes before the constructors of globals, which may launch kernels, and after their destructors.
[[gnu::constructor(101)]] static void offer_exports() {
  if (__falx_images[1].exports) register_image(__falx_images[1]);
}

[[gnu::destructor(101)]] static void withdraw_exports() {
  if (__falx_images[1].exports) withdraw_image(__falx_images[1]);
}

#else

constexpr const device_image* this_image = nullptr;

#endif

} // namespace falx::detail::cuda
