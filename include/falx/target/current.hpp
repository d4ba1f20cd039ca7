// Chooses the target of this pass, and states what code outside target/ may know of it. It includes nothing, so that
// every layer may ask.
#pragma once

// These are for target/ alone. No header of Falx names SYCL's own macro for a device pass: a file that does gets one
// more, for the CPU.

/// 1 in a pass that makes code for NVIDIA's GPUs.
#if defined(FALX_DETAIL_DEVICE_PASS) && defined(__NVPTX__)
#define FALX_DETAIL_GPU_PASS 1
#else
#define FALX_DETAIL_GPU_PASS 0
#endif

#if defined(FALX_DETAIL_DEVICE_PASS) && defined(__SPIRV__)
#define FALX_DETAIL_SPIRV_PASS 1
#else
#define FALX_DETAIL_SPIRV_PASS 0
#endif

/// 1 in any pass that makes an image, 0 in one that makes host or CPU code.
#define FALX_DETAIL_OFFLOAD_PASS (FALX_DETAIL_GPU_PASS || FALX_DETAIL_SPIRV_PASS)

namespace falx::detail {

inline constexpr bool gpu_pass = FALX_DETAIL_GPU_PASS;
inline constexpr bool offload_pass = FALX_DETAIL_OFFLOAD_PASS;

namespace target {

/// Whether code of this pass can call libfalx and the host's libraries.
inline constexpr bool reaches_host = !offload_pass;

/// Whether one instruction rounds a `double` to half precision.
inline constexpr bool narrows_double_to_half = gpu_pass;

/// Whether neighbouring loads and stores are joined only where the alignment of the whole is known.
inline constexpr bool joins_aligned_accesses = gpu_pass;

/// Whether a range kernel's grid has the range's own shape, from which the device's compiler makes vectors.
inline constexpr bool indexes_ranges = FALX_DETAIL_SPIRV_PASS;

/// Whether accesses are quick only where the device's compiler sees that consecutive items touch consecutive elements.
/// Such a device may also run one sub-group after another, from one barrier to the next.
inline constexpr bool wants_plain_strides = FALX_DETAIL_SPIRV_PASS;

} // namespace target
} // namespace falx::detail
