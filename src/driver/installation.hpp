// Where Falx and the tools that it needs are on this machine.
#pragma once

#include "driver/process.hpp"

#include <string>
#include <vector>

namespace falx::detail::driver {

/// An LLVM pass plugin, and the stages whose optimiser loads it.
struct plugin {
  std::string name;
  fs::path file;
  bool host;
  bool device;
};

/// A path is empty where the tool is missing.
struct installation {
  /// `chosen_compiler` comes before FALX_CXX, unless it is empty. Throws if that compiler does not exist.
  explicit installation(std::string chosen_compiler = {});

  /// What is missing for GPU code and how to get it, or an empty string.
  std::string gpu_obstacle() const;

  fs::path prefix;
  fs::path compiler;
  bool own_clang = false; ///< `compiler` is the clang that the device link and the plugins were built for
  fs::path device_link;
  fs::path libdevice;
  fs::path ptxas;
  std::vector<plugin> plugins;
};

/// This machine's level of x86-64 as a value for -march, or an empty string on other processors.
std::string cpu_level();

} // namespace falx::detail::driver
