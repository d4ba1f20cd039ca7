// Builds kernels, and launches them.
#pragma once

#include "backends/opencl/command_writer.hpp"
#include "backends/opencl/device.hpp"

namespace falx::detail::opencl {

/// What a kernel takes beside its object: see compiler/link/spirv/entry.cpp.
inline constexpr std::size_t other_parameter_bytes = 32;

/// It lives as long as the process.
struct built_kernel {
  const kernel_entry* entry = nullptr;
  owned<cl_kernel> handle;
  std::size_t max_items = 0;
  std::size_t static_local_bytes = 0;
  std::mutex mutex; ///< held while it is built, and from setting its arguments to its launch
};

/// Builds it at the first call. Throws if `where` cannot run `launch`.
built_kernel& find_kernel(const cl_device& where, const kernel_launch& launch);

void enqueue(const cl_device& where, built_kernel& kernel, const kernel_launch& launch, const gpu_header& header,
             command_writer& out);

} // namespace falx::detail::opencl
