#include <falx/runtime/device.hpp>

#include "backends/cuda/gpu.hpp"
#include "check/mode.hpp"
#include "runtime/device_filter.hpp"
#include "runtime/environment.hpp"

#include <falx/core/exception.hpp>

#include <vector>

namespace falx::detail {

std::span<const device* const> visible_devices() {
  // Never destroyed: static objects of the program may ask until the very end.
  static const auto& visible = *new std::vector<const device*>([] {
    std::vector<const device*> found(cuda::find_gpus().gpus.begin(), cuda::find_gpus().gpus.end());
    found.push_back(&cpu_device());
    const std::string selector = setting("ONEAPI_DEVICE_SELECTOR");
    std::erase_if(found, [&](const device* each) { return !passes_filter(selector, *each); });
    return found;
  }());
  return visible;
}

const std::string& gpu_absence() { return cuda::find_gpus().absence; }

int default_score(const device& candidate, bool program_has_gpu_code) {
  const std::string wanted = setting("FALX_DEVICE");
  if (wanted == "cpu" || wanted == "gpu") return candidate.is_gpu() == (wanted == "gpu") ? 1 : -1;
  if (!wanted.empty())
    fail(sycl::errc::invalid, "FALX_DEVICE is \"%s\". Set it to cpu or gpu, or unset it.", wanted.c_str());
  return candidate.is_gpu() == (program_has_gpu_code && !check::is_enabled()) ? 2 : 1;
}

std::string describe_device_choice() {
  std::string names;
  for (const device* each : visible_devices()) names += (names.empty() ? "" : ", ") + each->name;
  std::string text = "Visible devices: " + (names.empty() ? "none" : names) + ".";
  for (const char* variable : {"FALX_DEVICE", "ONEAPI_DEVICE_SELECTOR"})
    if (!setting(variable).empty())
      text.append(" ").append(variable).append(" is \"").append(setting(variable)).append("\".");
  if (!gpu_absence().empty()) text += " No GPU: " + gpu_absence();
  return text;
}

void* native_context(const device& gpu) {
  if (!gpu.is_gpu()) fail(sycl::errc::backend_mismatch, "get_native: %s is not a CUDA device.", gpu.name.c_str());
  return static_cast<const cuda::gpu&>(gpu).activate(); // NOLINT(*-static-cast-downcast)
}

} // namespace falx::detail
