// Finds the OpenCL devices that Falx can use.
#include "backends/opencl/device.hpp"
#include "runtime/environment.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include <dlfcn.h>

namespace falx::detail::opencl {
namespace {

/// Calls clGetPlatformIDs or clGetDeviceIDs, which fail if there are none.
template <class Handle> std::vector<Handle> list(auto get, auto... question) {
  cl_uint count = 0;
  if (get(question..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Handle> found(count);
  check(get(question..., count, found.data(), nullptr), "listing devices");
  return found;
}

std::string title_of(cl_device_id handle) {
  auto* platform = ask<cl_platform_id>(driver.clGetDeviceInfo, handle, CL_DEVICE_PLATFORM);
  return "The OpenCL device " + ask<std::string>(driver.clGetDeviceInfo, handle, CL_DEVICE_NAME) + " of " +
         ask<std::string>(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME);
}

bool is_a_gpu(cl_device_id handle) {
  return (ask<cl_device_type>(driver.clGetDeviceInfo, handle, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
}

/// The loader passes over a driver that it cannot open, and says nothing.
std::vector<std::string> broken_drivers() {
  const std::string chosen = setting("OCL_ICD_VENDORS");
  std::vector<std::string> reasons;
  std::error_code ignored;
  for (const std::filesystem::path& file :
       std::filesystem::directory_iterator(chosen.empty() ? "/etc/OpenCL/vendors" : chosen, ignored)) {
    std::string library;
    if (file.extension() != ".icd" || !std::getline(std::ifstream(file), library) ||
        dlopen(library.c_str(), RTLD_LAZY) != nullptr)
      continue;
    const std::string cause = dlerror();
    reasons.push_back(
        "The OpenCL driver of " + file.string() + " cannot be loaded: " + cause + "." +
        (cause.find("tbb") != std::string::npos
             ? " It needs a later oneTBB than libfalx has loaded: put the folder of its own in LD_LIBRARY_PATH."
             : ""));
  }
  return reasons;
}

// A SYCL platform's devices share their host and shared memory, and those of two drivers cannot. So one driver is used.
device_search search() {
  device_search found;
  // A driver takes a while to start, and a program with no code for its devices must not be offered them.
  if (!is_offered(image_format::spirv) && setting("FALX_DEVICE") != "opencl") return found;
  if (std::string obstacle = load_driver(); !obstacle.empty()) return {{}, {}, {std::move(obstacle)}};

  std::vector<cl_device_id> usable;
  for (cl_platform_id platform : list<cl_platform_id>(driver.clGetPlatformIDs)) {
    for (cl_device_id each :
         list<cl_device_id>(driver.clGetDeviceIDs, platform, CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) {
      if (const std::string lack = lack_of(each); lack.empty())
        usable.push_back(each);
      else
        found.unusable.push_back(title_of(each) + " lacks " + lack + ".");
    }
  }
  std::ranges::copy(broken_drivers(), std::back_inserter(found.unusable));
  if (usable.empty() && found.unusable.empty())
    found.unusable.emplace_back("OpenCL has no device. Install a driver, or name its folder in OCL_ICD_VENDORS.");
  if (usable.empty()) return found;

  if (const auto gpu = std::ranges::find_if(usable, is_a_gpu); gpu != usable.end())
    std::rotate(usable.begin(), gpu, gpu + 1);
  auto* chosen = new platform(ask<cl_platform_id>(driver.clGetDeviceInfo, usable.front(), CL_DEVICE_PLATFORM));
  for (cl_device_id each : usable) {
    if (ask<cl_platform_id>(driver.clGetDeviceInfo, each, CL_DEVICE_PLATFORM) == chosen->handle())
      found.devices.push_back(&chosen->add(each));
    else
      found.unusable.push_back(title_of(each) + " has another driver than " + found.devices.front()->name +
                               ", and Falx uses one at a time. Choose it with OCL_ICD_VENDORS.");
  }
  return found;
}

const device_search& find_devices() {
  static const auto& found = *new device_search(search()); // outlives the program's static objects
  return found;
}

constexpr std::array<std::string_view, 1> selector_names{"opencl"};
constexpr backend opencl_backend{sycl::backend::opencl, "Falx OpenCL", selector_names, find_devices};
[[maybe_unused]] const bool is_registered = register_backend(opencl_backend);

} // namespace
} // namespace falx::detail::opencl
