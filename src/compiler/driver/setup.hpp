// What falx++ will do, given the command line and the machine.
#pragma once

#include "compiler/driver/command_line.hpp"
#include "compiler/driver/installation.hpp"

namespace falx::detail::driver {

/// A device pass.
struct gpu_target {
  unsigned architecture;
  unsigned ptx_version; ///< 78 for 7.8
  bool assembles;       ///< into machine code, beside the PTX
};

struct setup {
  /// Throws if the command line asks for something that this machine lacks.
  explicit setup(const arguments& words);

  /// Why work-group kernels do not become loops on the CPU, or an empty string if they do.
  std::string loop_obstacle() const;

  bool links() const;

  command_line line;
  installation tools;
  bool gpu;
  std::vector<gpu_target> gpu_targets; ///< the oldest first
  std::string fingerprint;             ///< of the folder and the command line
  std::vector<plugin> plugins;         ///< those to load
  arguments mpi_compile_flags;
  arguments mpi_link_flags;
};

} // namespace falx::detail::driver
