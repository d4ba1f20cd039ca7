// The CUDA objects behind SYCL's. The types are those of <cuda.h>, which is not needed.
#pragma once

#include <falx/api/make_objects.hpp>

#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1

struct CUctx_st;    // NOLINT(readability-identifier-naming): CUDA's name
struct CUevent_st;  // NOLINT(readability-identifier-naming): CUDA's name
struct CUstream_st; // NOLINT(readability-identifier-naming): CUDA's name

namespace falx::detail {

template <> struct native_type<sycl::backend::ext_oneapi_cuda, sycl::device> {
  using type = int;
};
template <> struct native_type<sycl::backend::ext_oneapi_cuda, sycl::context> {
  using type = CUctx_st*;
};
template <> struct native_type<sycl::backend::ext_oneapi_cuda, sycl::queue> {
  using type = CUstream_st*;
};
template <> struct native_type<sycl::backend::ext_oneapi_cuda, sycl::event> {
  using type = CUevent_st*;
};
template <class T, int Dimensions, class Allocator>
struct native_type<sycl::backend::ext_oneapi_cuda, sycl::buffer<T, Dimensions, Allocator>> {
  using type = unsigned long long;
};

} // namespace falx::detail
