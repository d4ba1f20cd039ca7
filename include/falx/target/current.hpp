// Chooses the target of this pass, and states what code outside target/ may know of it. It includes nothing, so that
// every layer may ask.
#pragma once

/// 1 in a pass that makes GPU code, 0 in one that makes host or CPU code. For target/ alone.
/// No header of Falx names SYCL's own macro for a device pass: a file that does gets one more, for the CPU.
#if defined(FALX_DETAIL_DEVICE_PASS) && defined(__NVPTX__)
#define FALX_DETAIL_GPU_PASS 1
#else
#define FALX_DETAIL_GPU_PASS 0
#endif

namespace falx::detail {

/// For target/ alone.
inline constexpr bool gpu_pass = FALX_DETAIL_GPU_PASS;

namespace target {

/// Whether code of this pass can call libfalx and the host's libraries.
inline constexpr bool reaches_host = !gpu_pass;

/// Whether one instruction rounds a `double` to half precision.
inline constexpr bool narrows_double_to_half = gpu_pass;

/// Whether neighbouring loads and stores are joined only where the alignment of the whole is known.
inline constexpr bool joins_aligned_accesses = gpu_pass;

} // namespace target
} // namespace falx::detail
