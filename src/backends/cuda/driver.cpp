#include "backends/cuda/driver.hpp"

#include <dlfcn.h>

namespace falx::detail::cuda {

driver_functions driver;

namespace {

/// The first version that reads the PTX 8.0 that falx++ writes.
constexpr int least_version = 12000;

/// A bad address, instruction or stack, a time-out, an assertion or a trap. The context is lost.
bool is_kernel_fault(result code) {
  const int value = static_cast<int>(code);
  return value == 700 || value == 702 || value == 710 || (value >= 714 && value <= 719);
}

} // namespace

std::string load_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr)
    return "libcuda.so.1 cannot be loaded. Install NVIDIA's driver, or give this container access to the GPU.";

  constexpr const char* too_old = "NVIDIA's driver is older than CUDA 12.0. Install version 525 or later.";
#define FALX_RESOLVE(member, symbol, ...)                                                                              \
  driver.member = reinterpret_cast<decltype(driver.member)>(dlsym(library, #symbol));                                  \
  complete = complete && driver.member != nullptr;
  bool complete = true;
  FALX_DRIVER_FUNCTIONS(FALX_RESOLVE)
#undef FALX_RESOLVE
  if (!complete) return too_old;

  if (const result code = driver.init(0); code != result::success)
    return "NVIDIA's driver says " + describe(code) + ". Check nvidia-smi and CUDA_VISIBLE_DEVICES.";
  int version = 0;
  driver.version(&version);
  return version < least_version ? too_old : "";
}

std::string describe(result code) {
  const char* name = nullptr;
  const char* text = nullptr;
  driver.error_name(code, &name);
  driver.error_text(code, &text);
  const std::string number = std::to_string(static_cast<int>(code));
  return name != nullptr && text != nullptr ? std::string(name) + " (" + number + "): " + text : "error " + number;
}

void fail_in_driver(result code, const char* doing) {
  if (is_kernel_fault(code))
    fail(sycl::errc::kernel,
         "A kernel faulted on the GPU, as seen while %s: %s. This process cannot use that GPU again. "
         "To find the cause, run under compute-sanitizer or build with falx++ --falx-check.",
         doing, describe(code).c_str());
  fail(code == result::out_of_memory ? sycl::errc::memory_allocation : sycl::errc::runtime,
       "The GPU driver failed while %s: %s.", doing, describe(code).c_str());
}

} // namespace falx::detail::cuda
