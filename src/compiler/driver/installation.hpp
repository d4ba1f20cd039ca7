// Where Falx and the tools that it needs are on this machine.
#pragma once

#include "compiler/driver/process.hpp"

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
  /// The arguments come before FALX_CXX and CUDA_PATH, unless they are empty. Throws if the compiler does not exist.
  explicit installation(const std::string& chosen_compiler = {}, const std::string& chosen_cuda = {});

  /// What is missing for any device pass, and for NVIDIA's, and how to get it; or an empty string.
  std::string image_obstacle() const;
  std::string gpu_obstacle() const;

  /// A program of binutils. A conda environment that is not active has them beside its clang, and not on PATH.
  std::string binary_tool(const std::string& name) const;

  /// 11080 for CUDA 11.8; 0 if the toolkit has no headers.
  unsigned cuda_version() const;

  fs::path prefix;
  fs::path clang; ///< the one that the device link and the plugins were built for
  fs::path compiler;
  bool own_clang = false; ///< `compiler` is `clang`
  fs::path frontend;      ///< the front-end plugin, if `compiler` can load it
  fs::path device_link;
  std::vector<fs::path> cuda_folders; ///< where the toolkit was looked for
  fs::path libdevice;
  fs::path ptxas;
  fs::path spirv_val;
  std::vector<plugin> plugins;
};

/// This machine's level of x86-64 as a value for -march, or an empty string on other processors.
std::string cpu_level();

/// What -march calls it.
std::string name_of_x86_level(unsigned level);

} // namespace falx::detail::driver
