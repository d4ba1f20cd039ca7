// falx-info: lists the devices and the toolchain, and says what stands between this machine and a GPU.
#include "compiler/driver/installation.hpp"

#include <falx/runtime/device.hpp>

#include <algorithm>
#include <iomanip>
#include <iostream>

namespace falx::detail {
namespace {

std::ostream& row(const std::string& title) { return std::cout << "  " << std::left << std::setw(15) << title; }

void print_device(const device& each, bool is_default) {
  const char* kind = each.kind == device_kind::gpu ? "gpu " : "cpu ";
  row((each.backend == sycl::backend::opencl ? "opencl " : kind) + std::to_string(each.ordinal))
      << each.name << (is_default ? " (default)" : "") << '\n';
  row("") << each.summary << ", " << (each.global_memory_bytes >> 20U) << " MiB of memory, "
          << (each.local_memory_bytes >> 10U) << " KiB of local memory\n";
}

void print_devices() {
  offer_format(image_format::spirv);
  const std::span<const device* const> devices = visible_devices();
  const auto score = [](const device* each) { return default_score(*each, all_formats); };
  const auto best = std::ranges::max_element(devices, {}, score);
  const device* chosen = best != devices.end() && score(*best) >= 0 ? *best : nullptr;
  for (const device* each : devices) print_device(*each, each == chosen);
  if (!gpu_absence().empty()) row("no GPU") << gpu_absence() << '\n';
  for (const std::string& reason : unusable_devices()) row("not used") << reason << '\n';
  if (chosen == nullptr) row("no default") << describe_device_choice() << '\n';
}

void print_toolchain() {
  const driver::installation tools;
  row("prefix") << tools.prefix.string() << '\n';
  row("compiler") << tools.compiler.string() << '\n';
  if (const std::string level = driver::cpu_level(); !level.empty()) row("CPU code") << level << '\n';
  row("passes");
  for (const driver::plugin& each : tools.plugins)
    std::cout << (&each == tools.plugins.data() ? "" : ", ") << each.name;
  std::cout << (tools.plugins.empty() ? "none: work-group kernels use fibers on the CPU\n" : "\n");
  if (tools.image_obstacle().empty())
    row("spirv-val") << (tools.spirv_val.empty() ? "none: SPIR-V goes to the driver unchecked"
                                                 : tools.spirv_val.string())
                     << '\n';
  if (const std::string obstacle = tools.gpu_obstacle(); !obstacle.empty()) {
    row("no GPU code") << obstacle << '\n';
    return;
  }
  row("libdevice") << tools.libdevice.string() << '\n';
  row("ptxas") << (tools.ptxas.empty() ? "none: the GPU's driver compiles the PTX" : tools.ptxas.string()) << '\n';
}

/// A bad setting spoils one section, and the other is still worth reading.
bool print_section(const char* title, void (*print)()) {
  std::cout << '\n' << title << '\n';
  try {
    print();
    return true;
  } catch (const std::exception& error) {
    row("error") << error.what() << '\n';
    return false;
  }
}

} // namespace
} // namespace falx::detail

int main(int argc, char** /*argv*/) {
  using namespace falx::detail;
  if (argc > 1) {
    std::cerr << "usage: falx-info\nLists the devices and the toolchain. It takes no arguments.\n";
    return 2;
  }
  std::cout << "Falx " FALX_VERSION "\n";
  const bool devices = print_section("Devices", print_devices);
  return print_section("Toolchain", print_toolchain) && devices ? 0 : 1;
}
