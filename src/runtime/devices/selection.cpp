// The default selector.
#include <falx/runtime/device.hpp>

#include "runtime/checked_mode.hpp"
#include "runtime/environment.hpp"

#include <falx/core/exception.hpp>

namespace falx::detail {

int default_score(const device& candidate, bool program_has_gpu_code) {
  const std::string wanted = setting("FALX_DEVICE");
  if (wanted == "cpu" || wanted == "gpu") return (candidate.kind == device_kind::gpu) == (wanted == "gpu") ? 1 : -1;
  if (!wanted.empty())
    fail(sycl::errc::invalid, "FALX_DEVICE is \"%s\". Set it to cpu or gpu, or unset it.", wanted.c_str());
  return candidate.runs_host_code() == (program_has_gpu_code && !check::is_enabled()) ? 1 : 2;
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

} // namespace falx::detail
