// The functions of OpenCL. The loader is opened at run time, so that a program starts without one.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

// clang-format off
#define FALX_OPENCL_FUNCTIONS(X) \
  X(clBuildProgram) X(clCreateCommandQueueWithProperties) X(clCreateContext) X(clCreateKernel) \
  X(clCreateProgramWithIL) X(clEnqueueMarkerWithWaitList) X(clEnqueueNDRangeKernel) X(clFinish) X(clFlush) \
  X(clGetCommandQueueInfo) X(clGetDeviceAndHostTimer) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetEventInfo) \
  X(clGetEventProfilingInfo) X(clGetExtensionFunctionAddressForPlatform) X(clGetKernelWorkGroupInfo) \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetProgramBuildInfo) X(clReleaseCommandQueue) X(clReleaseEvent) \
  X(clReleaseKernel) X(clReleaseProgram) X(clRetainCommandQueue) X(clRetainContext) X(clRetainEvent) \
  X(clSetEventCallback) X(clSetKernelArg) X(clSetKernelExecInfo) X(clWaitForEvents)

/// These come from the platform, not from the loader.
#define FALX_OPENCL_USM_FUNCTIONS(X) \
  X(clDeviceMemAllocINTEL) X(clEnqueueMemFillINTEL) X(clEnqueueMemcpyINTEL) X(clHostMemAllocINTEL) X(clMemFreeINTEL) \
  X(clSetKernelArgMemPointerINTEL) X(clSharedMemAllocINTEL)
// clang-format on

namespace falx::detail::opencl {

struct driver_functions {
#define FALX_DECLARE(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
  FALX_OPENCL_FUNCTIONS(FALX_DECLARE)
  FALX_OPENCL_USM_FUNCTIONS(FALX_DECLARE)
#undef FALX_DECLARE
};

extern driver_functions driver;

/// Returns why OpenCL cannot be used, or an empty string.
std::string load_driver();
void load_usm_functions(cl_platform_id platform);

/// "CL_OUT_OF_RESOURCES (-5)"
std::string describe(cl_int code);

/// Throws unless `code` is success. `doing` is as "launching a kernel".
void check(cl_int code, const char* doing);

/// Calls a function whose last parameter takes the code of its error.
template <class Function, class... Arguments> auto checked(const char* doing, Function make, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  auto made = make(arguments..., &code);
  check(code, doing);
  return made;
}

/// The answer of one of the clGet...Info functions, or zero if the driver does not know the question.
template <class T, class Function, class... Question> T ask(Function get, Question... question) {
  T answer{};
  if constexpr (std::is_class_v<T>) {
    std::size_t bytes = 0;
    if (get(question..., 0, nullptr, &bytes) != CL_SUCCESS) return answer;
    answer.resize(bytes / sizeof answer[0]);
    get(question..., bytes, answer.data(), nullptr);
    if constexpr (std::is_same_v<T, std::string>) std::erase(answer, '\0');
  } else {
    get(question..., sizeof(T), static_cast<void*>(&answer), nullptr); // NOLINT(bugprone-sizeof-expression): a handle
  }
  return answer;
}

struct releaser {
  void operator()(cl_command_queue queue) const { driver.clReleaseCommandQueue(queue); }
  void operator()(cl_event event) const { driver.clReleaseEvent(event); }
  void operator()(cl_kernel kernel) const { driver.clReleaseKernel(kernel); }
  void operator()(cl_program program) const { driver.clReleaseProgram(program); }
};

/// One reference to an object of OpenCL.
template <class Handle> using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser>;

} // namespace falx::detail::opencl
