// sycl_ext_oneapi_cuda_tex_cache_read
#pragma once

#include <falx/target/cached_load.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ 1

namespace sycl::ext::oneapi::experimental::cuda {

/// Reads global memory that nothing writes while the kernel runs. A GPU takes it through its read-only cache.
template <class T>
  requires std::is_trivially_copyable_v<T>
FALX_DETAIL_INLINE T ldg(const T* address) {
  return falx::detail::target::cached_load(address);
}

} // namespace sycl::ext::oneapi::experimental::cuda
