// What falx++ will do, given the command line and the machine.
#pragma once

#include "compiler/driver/command_line.hpp"
#include "compiler/driver/installation.hpp"

#include <falx/core/device_code.hpp>

namespace falx::detail::driver {

/// A device pass.
struct gpu_target {
  image_format format;
  unsigned architecture;
  unsigned ptx_version;     ///< 78 for 7.8
  bool assembles;           ///< into machine code, beside the PTX
  bool is_optional = false; ///< a file that fails in this pass is built without it

  std::string name() const { return format == image_format::spirv ? "spirv" : "sm_" + std::to_string(architecture); }
};

struct setup {
  /// Throws if the command line asks for something that this machine lacks.
  explicit setup(const arguments& words);

  /// Why work-group kernels do not become loops on the CPU, or an empty string if they do.
  std::string loop_obstacle() const;

  bool links() const;
  bool stops_early() const; ///< whether a flag such as -c asks for no link

  /// The name of `ld` or `objcopy` for the program's processor.
  std::string binary_tool(const std::string& name) const {
    return tools.binary_tool(cross_triple.empty() ? name : cross_triple + '-' + name);
  }

  /// This machine's level of x86-64, or an empty string if the program is for another processor.
  std::string x86_level() const { return cross_triple.empty() ? cpu_level() : ""; }

  command_line line;
  installation tools;
  std::vector<gpu_target> gpu_targets; ///< NVIDIA's from the oldest, then SPIR-V
  bool gpu;                            ///< whether there is any
  std::string fingerprint;             ///< of the folder and the command line
  std::vector<plugin> plugins;         ///< those to load
  std::string cross_triple;            ///< if --target names another processor than this machine's
  arguments mpi_compile_flags;
  arguments mpi_link_flags;
};

} // namespace falx::detail::driver
