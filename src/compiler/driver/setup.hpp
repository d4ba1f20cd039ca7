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

  command_line line;
  installation tools;
  std::vector<gpu_target> gpu_targets; ///< NVIDIA's from the oldest, then SPIR-V
  bool gpu;                            ///< whether there is any
  std::string fingerprint;             ///< of the folder and the command line
  std::vector<plugin> plugins;         ///< those to load
  arguments mpi_compile_flags;
  arguments mpi_link_flags;
};

} // namespace falx::detail::driver
