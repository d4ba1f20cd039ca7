// The architecture that this pass makes code for. GPU code also runs on later GPUs than its own.
#pragma once

#include <falx/core/architecture.hpp>
#include <falx/core/config.hpp>

namespace falx::detail::target {

#if FALX_DETAIL_GPU_PASS
/// 90 for sm_90.
inline constexpr unsigned compute_capability = __SYCL_CUDA_ARCH__ / 10;
inline constexpr architecture compiled_architecture = nvidia_architecture(compute_capability);
#elif defined(__x86_64__) && !FALX_DETAIL_SPIRV_PASS
inline constexpr architecture compiled_architecture = architecture::x86_64;
#else
inline constexpr architecture compiled_architecture = architecture::unknown;
#endif

} // namespace falx::detail::target
