#include "backends/opencl/driver.hpp"

#include <falx/core/exception.hpp>

#include <dlfcn.h>

namespace falx::detail::opencl {

driver_functions driver;

std::string load_driver() {
  void* library = dlopen("libOpenCL.so.1", RTLD_NOW);
  if (library == nullptr) return "libOpenCL.so.1 cannot be loaded. Install ocl-icd-libopencl1, and an OpenCL driver.";
#define FALX_RESOLVE(name)                                                                                             \
  driver.name = reinterpret_cast<decltype(driver.name)>(dlsym(library, #name));                                        \
  if (driver.name == nullptr) return "libOpenCL.so.1 lacks " #name ". Install a loader for OpenCL 2.1 or later.";
  FALX_OPENCL_FUNCTIONS(FALX_RESOLVE)
#undef FALX_RESOLVE
  return {};
}

void load_usm_functions(cl_platform_id platform) {
#define FALX_RESOLVE(name)                                                                                             \
  driver.name =                                                                                                        \
      reinterpret_cast<decltype(driver.name)>(driver.clGetExtensionFunctionAddressForPlatform(platform, #name));
  FALX_OPENCL_USM_FUNCTIONS(FALX_RESOLVE)
#undef FALX_RESOLVE
}

std::string describe(cl_int code) {
  const std::string number = std::to_string(code);
  switch (code) {
#define FALX_NAME(name)                                                                                                \
  case name: return #name " (" + number + ")";
    FALX_NAME(CL_BUILD_PROGRAM_FAILURE)
    FALX_NAME(CL_DEVICE_NOT_AVAILABLE)
    FALX_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    FALX_NAME(CL_INVALID_CONTEXT)
    FALX_NAME(CL_INVALID_EVENT)
    FALX_NAME(CL_INVALID_GLOBAL_WORK_SIZE)
    FALX_NAME(CL_INVALID_VALUE)
    FALX_NAME(CL_INVALID_WORK_GROUP_SIZE)
    FALX_NAME(CL_MEM_COPY_OVERLAP)
    FALX_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    FALX_NAME(CL_OUT_OF_HOST_MEMORY)
    FALX_NAME(CL_OUT_OF_RESOURCES)
#undef FALX_NAME
  default: return "error " + number + " of <CL/cl.h>";
  }
}

void check(cl_int code, const char* doing) {
  if (code == CL_SUCCESS) return;
  const bool is_memory = code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  fail(is_memory ? sycl::errc::memory_allocation : sycl::errc::runtime, "The OpenCL driver failed while %s: %s.", doing,
       describe(code).c_str());
}

} // namespace falx::detail::opencl
