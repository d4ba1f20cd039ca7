#include "compiler/driver/cpu_kernels.hpp"

#include "backends/cpu/x86_level.hpp"
#include "compiler/cpu/files/protocol.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <list>
#include <set>
#include <stdexcept>
#include <thread>

namespace falx::detail::driver {
namespace {

namespace agreed = cpu_passes::agreed;

arguments function_attribute(const std::string& text) { return {"-Xclang", "-default-function-attr", "-Xclang", text}; }

/// Whether the bitcode of a kernel says all that matters for its machine code.
bool may_compile_apart(const setup& job) {
  return job.loop_obstacle().empty() &&
         !job.line.has({"-fsanitize=*", "-fprofile*", "-fcs-profile*", "--coverage", "-coverage", "-fmemory-profile*",
                        "-fxray*", "-flto*", "-emit-llvm", "-fpass-plugin=*", "-mllvm", "-R*", "-target", "--target=*",
                        "-m32", "-mx32"});
}

/// Compiles each bitcode file of `folder` to an object, with as many compilers at once as there are cores.
arguments compile_all(const setup& job, const fs::path& folder, const arguments& environment) {
  arguments command = arguments{"env"} + environment + arguments{job.tools.compiler, "-c", "-O3", "-fPIC", "-w"};
  for (const plugin& each : job.tools.plugins)
    if (each.name == "cpu") command.push_back("-fpass-plugin=" + each.file.string());
  for (const argument& item : job.line.items)
    if (item.is({"-O1", "-O2", "-O3", "-Os", "-Oz", "-ffunction-sections"})) command += item.words;

  const fs::path log = folder.string() + ".log";
  std::list<background_job> running;
  const auto finish_oldest = [&] {
    const int status = running.front().finish();
    running.pop_front();
    if (status != 0 || running.empty()) std::cerr << read_file(log), fs::remove(log);
    if (status != 0) throw tool_failure{status};
  };
  arguments objects;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (running.size() >= std::max(std::thread::hardware_concurrency(), 1U)) finish_oldest();
    objects.push_back(file.string() + ".o");
    running.emplace_back(std::vector<arguments>{command + arguments{file, "-o", objects.back()}}, log);
  }
  while (!running.empty()) finish_oldest();
  return objects;
}

fs::path make_folder(const fs::path& name) {
  fs::create_directory(name);
  return name;
}

} // namespace

arguments cpu_kernel_flags(const setup& job) {
  const command_line& line = job.line;
  arguments flags = may_compile_apart(job) ? function_attribute(agreed::may_link) : arguments{};
  if (job.x86_level().empty()) return flags;
  const bool is_default = line.cpu_levels.empty() && !line.has({"-march=*"});
  unsigned required = is_default ? cpu::x86_level_of_machine() : 1;
  if (!line.cpu_levels.empty()) {
    if (line.has({"-march=*"}))
      throw std::runtime_error("--falx-cpu-levels chooses the level of host code too: leave out -march");
    required = *line.cpu_levels.begin();
    std::string higher;
    for (const unsigned level : line.cpu_levels)
      if (level > required) higher += std::to_string(level);
    if (!higher.empty() && job.loop_obstacle().empty()) flags += function_attribute(agreed::levels + ('=' + higher));
  }
  return flags + arguments{"-DFALX_DETAIL_CPU_LEVEL=" + std::to_string(required)};
}

void compile_with_parts(const setup& job, const fs::path& object, const temporary_folder& folder,
                        const std::function<void()>& host_pass) {
  if (!may_compile_apart(job) || job.line.has({"-S", "-save-temps*", "-gsplit-dwarf*", "-fstack-usage"}) ||
      object == "-" || (fs::exists(object) && !fs::is_regular_file(object)))
    return host_pass();
  const fs::path parts = make_folder(folder / "parts");
  setenv(agreed::parts_variable, parts.c_str(), 1);
  host_pass();
  unsetenv(agreed::parts_variable);
  if (fs::is_empty(parts)) return;
  // Moved aside, so that an interrupted build leaves no object without its kernels.
  fs::copy_file(object, folder / "host.o");
  fs::remove(object);
  run(arguments{job.binary_tool("ld"), "-r", "-o", object, folder / "host.o"} + compile_all(job, parts, {}));
}

arguments compile_across_files(const setup& job, const fs::path& program, const temporary_folder& folder) {
  run({job.binary_tool("objcopy"), "--dump-section", agreed::section + ("=" + (folder / "packets").string()), program,
       folder / "copy"});
  const fs::path kernels = make_folder(folder / "kernels");
  const fs::path exports = make_folder(folder / "exports");
  std::ifstream packets(folder / "packets");
  char kind = 0;
  for (std::size_t size = 0, number = 0; packets >> kind >> size; ++number) {
    std::string bitcode(size, '\0');
    packets.ignore().read(bitcode.data(), static_cast<std::streamsize>(size));
    const fs::path& place = agreed::packet_kind{kind} == agreed::packet_kind::kernels ? kernels : exports;
    std::ofstream(place / (std::to_string(number) + ".bc")) << bitcode;
  }
  if (fs::is_empty(exports)) return {};
  return compile_all(job, kernels, {agreed::exports_variable + ("=" + exports.string())});
}

} // namespace falx::detail::driver
