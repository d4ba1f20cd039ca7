// The default selector.
#include <falx/runtime/device.hpp>

#include "runtime/checked_mode.hpp"
#include "runtime/environment.hpp"

#include <falx/core/exception.hpp>

namespace falx::detail {

int default_score(const device& candidate, format_set formats) {
  const std::string wanted = setting("FALX_DEVICE");
  if (wanted == "opencl") return candidate.backend == sycl::backend::opencl ? 1 : -1;
  if (wanted == "cpu-as-gpu") return candidate.runs_host_code() ? 1 : -1;
  if (wanted == "cpu" || wanted == "gpu") {
    if ((candidate.kind == device_kind::gpu) != (wanted == "gpu")) return -1;
    return candidate.may_be_default && contains(formats, candidate.format) ? 1 : 0;
  }
  if (!wanted.empty())
    fail(sycl::errc::invalid, "FALX_DEVICE is \"%s\". Set it to cpu or gpu, or to cpu-as-gpu or opencl, or unset it.",
         wanted.c_str());
  if (!contains(formats, candidate.format)) return 0;
  if (candidate.runs_host_code()) return 2;
  return candidate.may_be_default && !check::is_enabled() ? 3 : 1;
}

std::string describe_device_choice() {
  std::string names;
  for (const device* each : visible_devices()) names += (names.empty() ? "" : ", ") + each->name;
  std::string text = "Visible devices: " + (names.empty() ? "none" : names) + ".";
  for (const char* variable : {"FALX_DEVICE", "ONEAPI_DEVICE_SELECTOR"})
    if (!setting(variable).empty())
      text.append(" ").append(variable).append(" is \"").append(setting(variable)).append("\".");
  if (!gpu_absence().empty()) text += " No GPU: " + gpu_absence();
  for (const std::string& reason : unusable_devices()) text += " " + reason;
  return text;
}

} // namespace falx::detail
