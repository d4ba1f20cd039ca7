#include "compiler/driver/setup.hpp"

#include <algorithm>
#include <stdexcept>

namespace falx::detail::driver {
namespace {

/// The oldest GPU that libfalx accepts. PTX for it runs on every later one.
constexpr unsigned oldest_architecture = 70;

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
    : line(words), tools(line.compiler, line.cuda_path),
      gpu(line.gpu != gpu_request::no && tools.gpu_obstacle().empty()),
      architecture(std::max(line.architecture, oldest_architecture)), plugins(tools.plugins) {
  if (line.gpu == gpu_request::yes && !gpu)
    throw std::runtime_error("cannot make GPU code: " + tools.gpu_obstacle() +
                             ". With --falx-targets=cpu the program has the CPU device alone");
  if (!loop_obstacle().empty()) std::erase_if(plugins, [](const plugin& each) { return each.name == "cpu"; });
  if (!line.check) std::erase_if(plugins, [](const plugin& each) { return each.name == "check"; });
  if (line.mpi) mpi_compile_flags = ask_mpi("--showme:compile") + arguments{"-DOMPI_SKIP_MPICXX"};
  if (line.mpi && links()) mpi_link_flags = ask_mpi("--showme:link");
  std::erase(mpi_link_flags, "-lmpi_cxx");
}

bool setup::links() const {
  return !line.has({"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"}) &&
         std::ranges::any_of(line.items, &argument::is_linked);
}

std::string setup::loop_obstacle() const {
  if (!tools.own_clang) return "the loop pass needs clang 22, and the compiler is " + tools.compiler.string();
  if (line.check) return "--falx-check is given";
  if (!line.passes) return "--falx-passes=off is given";
  const argument* level = line.last({"-O*"});
  if (level == nullptr || level->is({"-O0"})) return "the optimisation level is -O0; give -O2";
  return {};
}

} // namespace falx::detail::driver
