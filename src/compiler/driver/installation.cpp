#include "compiler/driver/installation.hpp"

#include "backends/cpu/x86_level.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace falx::detail::driver {
namespace {

std::string setting(const std::string& flag, const char* variable) {
  const char* value = std::getenv(variable);
  return flag.empty() && value != nullptr ? value : flag;
}

fs::path if_present(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored) ? file : fs::path();
}

fs::path find_compiler(const std::string& chosen, const fs::path& clang) {
  if (chosen.empty()) {
    for (const char* name : {clang.c_str(), FALX_BUILD_CXX, "c++"})
      if (fs::path found = find_program(name); !found.empty()) return found;
    throw std::runtime_error("no C++ compiler is installed: install clang-22 or g++, or set FALX_CXX");
  }
  fs::path found = find_program(chosen);
  if (found.empty())
    throw std::runtime_error("the host compiler '" + chosen + "' is not found: correct FALX_CXX or --falx-cxx");
  if (fs::canonical(found).filename() == "falx++")
    throw std::runtime_error("the host compiler '" + chosen + "' is falx++ itself: name clang++ or g++ in FALX_CXX");
  return found;
}

std::vector<fs::path> find_cuda_folders(const std::string& chosen, const fs::path& clang) {
  if (!chosen.empty()) return {chosen};
  std::vector<fs::path> folders{"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"};
  // A conda environment has the toolkit in the prefix of its clang.
  if (!clang.empty()) folders.push_back(clang.parent_path().parent_path());
  if (const fs::path ptxas = find_program("ptxas"); !ptxas.empty())
    folders.insert(folders.begin(), fs::canonical(ptxas).parent_path().parent_path());
  return folders;
}

std::vector<plugin> find_plugins(const fs::path& root) {
  std::vector<plugin> plugins;
  if (!fs::exists(root)) return plugins;
  for (const fs::path& file : fs::recursive_directory_iterator(root)) {
    if (file.extension() != ".so") continue;
    const std::string stages = file.parent_path().filename();
    plugins.push_back({file.stem(), file, stages.ends_with("host"), stages.starts_with("device")});
  }
  // The passes for both stages prepare code for those of one, so they come first.
  std::ranges::sort(plugins, {}, [](const plugin& each) { return std::pair(!(each.host && each.device), each.name); });
  return plugins;
}

} // namespace

installation::installation(const std::string& chosen_compiler, const std::string& chosen_cuda)
    : prefix(fs::read_symlink("/proc/self/exe").parent_path().parent_path()),
      clang(fs::path(FALX_CLANG).empty() ? fs::path() : prefix / FALX_CLANG),
      compiler(find_compiler(setting(chosen_compiler, "FALX_CXX"), clang)),
      device_link(if_present(prefix / "lib/falx/falx-device-link")),
      cuda_folders(find_cuda_folders(setting(chosen_cuda, "CUDA_PATH"), clang)), spirv_val(find_program("spirv-val")) {
  std::error_code ignored;
  own_clang = fs::equivalent(compiler, clang, ignored);
  if (own_clang) {
    compiler = clang;
    frontend = prefix / "lib/falx/frontend.so";
    plugins = find_plugins(prefix / "lib/falx/passes");
  }
  for (const fs::path& folder : cuda_folders) {
    libdevice = if_present(folder / "nvvm/libdevice/libdevice.10.bc");
    if (libdevice.empty()) continue;
    ptxas = if_present(folder / "bin/ptxas");
    if (ptxas.empty()) ptxas = find_program("ptxas");
    break;
  }
}

std::string installation::binary_tool(const std::string& name) const {
  const fs::path beside = fs::path(clang).replace_filename(name);
  return find_program(name).empty() && fs::exists(beside) ? beside.string() : name;
}

unsigned installation::cuda_version() const {
  constexpr std::string_view definition = "#define CUDA_VERSION ";
  std::ifstream header(libdevice.parent_path() / "../../include/cuda.h");
  for (std::string line; std::getline(header, line);)
    if (line.starts_with(definition)) return static_cast<unsigned>(std::atoi(&line[definition.size()]));
  return 0;
}

std::string installation::image_obstacle() const {
  if (device_link.empty())
    return "this Falx was built without clang 22 and LLVM 22: install clang-22, libclang-22-dev and llvm-22-dev, and "
           "build Falx again";
  if (!own_clang)
    return "GPU code needs clang 22 (" + clang.string() + "), and the host compiler is " + compiler.string() +
           ": install clang-22, and name no other compiler in FALX_CXX or --falx-cxx";
  return {};
}

std::string installation::gpu_obstacle() const {
  if (image_obstacle().empty() && libdevice.empty())
    return "libdevice (nvvm/libdevice/libdevice.10.bc) is not in " + cuda_folders.front().string() +
           ": install the CUDA toolkit, or set CUDA_PATH to its folder";
  return image_obstacle();
}

std::string name_of_x86_level(unsigned level) { return level == 1 ? "x86-64" : "x86-64-v" + std::to_string(level); }

std::string cpu_level() {
  const unsigned level = cpu::x86_level_of_machine();
  return level == 0 ? "" : name_of_x86_level(level);
}

} // namespace falx::detail::driver
