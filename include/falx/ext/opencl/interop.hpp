// The OpenCL objects behind SYCL's. The types are those of <CL/cl.h>, which is not needed. A context, a queue or an
// event that get_native gives has a reference for the caller to release; what an interop_handle gives has none.
#pragma once

#include <falx/api/make_objects.hpp>

#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): OpenCL's names
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_platform_id;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace falx::detail {

template <> struct native_type<sycl::backend::opencl, sycl::platform> {
  using type = _cl_platform_id*;
};
template <> struct native_type<sycl::backend::opencl, sycl::device> {
  using type = _cl_device_id*;
};
template <> struct native_type<sycl::backend::opencl, sycl::context> {
  using type = _cl_context*;
};
template <> struct native_type<sycl::backend::opencl, sycl::queue> {
  using type = _cl_command_queue*;
};
template <> struct native_type<sycl::backend::opencl, sycl::event> {
  using type = _cl_event*;
};
template <> struct returned_native_type<sycl::backend::opencl, sycl::event> {
  using type = std::vector<_cl_event*>;
};

/// A buffer's storage is USM, and has no cl_mem.
template <class T, int Dimensions, class Allocator>
struct native_type<sycl::backend::opencl, sycl::buffer<T, Dimensions, Allocator>> {
  using type = void*;
};

} // namespace falx::detail
