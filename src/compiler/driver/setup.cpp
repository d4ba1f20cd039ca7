#include "compiler/driver/setup.hpp"

#include "compiler/driver/conventions.hpp"

#include <algorithm>
#include <stdexcept>

#include <sys/utsname.h>

namespace falx::detail::driver {
namespace {

/// The oldest GPU that libfalx accepts. PTX for it runs on every later one.
constexpr unsigned oldest_architecture = 70;
constexpr unsigned spirv_version = 14;

/// The oldest PTX that will do asks the least of the user's driver and ptxas.
unsigned ptx_version(unsigned architecture, const installation& tools) {
  switch (architecture) {
  case 90:
    return tools.cuda_version() == 11080 ? 78 : 80; // most of its own instructions, for inline PTX, came with 8.0
  case 100: return 86;
  case 120: return 87;
  case 103:
  case 121: return 88;
  case 110: return 90;
  default: return 78;
  }
}

std::vector<gpu_target> choose_gpu_targets(const command_line& line, const installation& tools) {
  std::set<unsigned> architectures;
  for (const unsigned each : line.architectures) architectures.insert(std::max(each, oldest_architecture));
  if (architectures.empty()) architectures.insert(oldest_architecture);
  std::vector<gpu_target> targets;
  // The ptxas of CUDA 13 knows nothing older than sm_75.
  if (line.gpu != gpu_request::no && tools.gpu_obstacle().empty())
    for (const unsigned each : architectures)
      targets.push_back({image_format::nvptx, each, ptx_version(each, tools), each >= 75});
  if (line.spirv != gpu_request::no && tools.image_obstacle().empty())
    targets.push_back({image_format::spirv, spirv_version, 0, false, line.spirv == gpu_request::if_possible});
  return targets;
}

/// As the names of GNU's cross tools have it.
std::string find_cross_triple(const command_line& line) {
  const argument* flag = line.last({"--target=*", "-target"});
  if (flag == nullptr) return {};
  const std::string triple = flag->words.back().substr(flag->words.back().find('=') + 1);
  const std::string processor = triple.substr(0, triple.find('-'));
  utsname machine{};
  uname(&machine);
  return processor == machine.machine ? "" : processor + "-linux-gnu";
}

arguments ask_mpi(const std::string& query) {
  if (find_program("mpicxx").empty())
    throw std::runtime_error("--falx-mpi needs Open MPI's mpicxx on PATH: install libopenmpi-dev");
  const temporary_folder folder;
  run({"mpicxx", query}, folder / "flags");
  arguments flags;
  for (const std::string& flag : split_words(read_file(folder / "flags")))
    flags += flag.starts_with("-I") ? arguments{"-isystem", flag.substr(2)} : arguments{flag};
  return flags;
}

} // namespace

setup::setup(const arguments& words)
    : line(words), tools(line.compiler, line.cuda_path), gpu_targets(choose_gpu_targets(line, tools)),
      gpu(!gpu_targets.empty()), fingerprint(fs::current_path()), plugins(tools.plugins),
      cross_triple(find_cross_triple(line)) {
  for (const std::string& word : words) fingerprint += '\0' + word;
  refuse_impossible(line, links());
  if (line.spirv == gpu_request::yes && !tools.image_obstacle().empty())
    throw std::runtime_error("cannot make SPIR-V: " + tools.image_obstacle());
  if (line.gpu == gpu_request::yes && !tools.gpu_obstacle().empty())
    throw std::runtime_error("cannot make GPU code: " + tools.gpu_obstacle() +
                             ". With --falx-targets=cpu the program has the CPU device alone");
  if (line.cpu_kernels == cpu_source::device && tools.frontend.empty())
    throw std::runtime_error("--falx-cpu-kernels=device needs clang 22, and the compiler is " +
                             tools.compiler.string());
  if (!loop_obstacle().empty()) std::erase_if(plugins, [](const plugin& each) { return each.name == "cpu"; });
  if (!line.check) std::erase_if(plugins, [](const plugin& each) { return each.name == "check"; });
  if (line.mpi) mpi_compile_flags = ask_mpi("--showme:compile") + arguments{"-DOMPI_SKIP_MPICXX"};
  if (line.mpi && links()) mpi_link_flags = ask_mpi("--showme:link");
  std::erase(mpi_link_flags, "-lmpi_cxx");
}

bool setup::stops_early() const { return line.has({"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"}); }

bool setup::links() const { return !stops_early() && std::ranges::any_of(line.items, &argument::is_linked); }

std::string setup::loop_obstacle() const {
  if (!tools.own_clang) return "the loop pass needs clang 22, and the compiler is " + tools.compiler.string();
  if (line.check) return "--falx-check is given";
  if (!line.passes) return "--falx-passes=off is given";
  const argument* level = line.last({"-O*"});
  if (level == nullptr || level->is({"-O0"})) return "the optimisation level is -O0; give -O2";
  return {};
}

} // namespace falx::detail::driver
