// sycl::backend
#pragma once

namespace sycl {

/// Falx has the first three. The others let programs that mention them build.
enum class backend { ext_falx_cpu, ext_oneapi_cuda, opencl, ext_oneapi_level_zero, ext_oneapi_hip };

} // namespace sycl
