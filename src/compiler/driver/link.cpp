#include "compiler/driver/link.hpp"

#include "compiler/cpu/files/protocol.hpp"
#include "compiler/driver/cpu_kernels.hpp"
#include "compiler/driver/flags.hpp"
#include "compiler/driver/link_status.hpp"

namespace falx::detail::driver {
namespace {

std::string section_headers(const setup& job, const fs::path& program, const temporary_folder& folder) {
  try {
    run({job.tools.binary_tool("readelf"), "--section-headers", "--wide", program}, folder / "sections");
  } catch (const tool_failure&) {
    return {}; // the user has asked the linker for another format
  }
  return read_file(folder / "sections");
}

} // namespace

void link(const setup& job, const arguments& objects, const temporary_folder& folder) {
  arguments command = link_command(job, objects);
  run(command);
  const fs::path program = fs::absolute(job.line.output.empty() ? "a.out" : job.line.output);
  if (!job.tools.own_clang || job.line.has({"-r", "-###"}) || !fs::is_regular_file(program)) return;
  const std::string sections = section_headers(job, program, folder);
  const bool for_gpus = job.gpu && sections.find(packet_section) != std::string::npos;
  const bool for_cpu = sections.find(cpu_passes::agreed::section) != std::string::npos;
  if (!for_gpus && !for_cpu) return;

  unfinished_file result{program};
  const std::size_t plain_length = command.size();
  arguments removal{job.binary_tool("objcopy"), program};
  if (for_gpus) {
    const fs::path linked = folder / "linked.o";
    run(device_link_command(job, "program", linked) + arguments{program});
    if (fs::exists(linked)) command.push_back(linked);
    removal += {"--remove-section", packet_section};
  }
  if (for_cpu) {
    const arguments kernels = job.line.passes ? compile_across_files(job, program, folder) : arguments{};
    command.insert(command.begin() + 1, kernels.begin(), kernels.end()); // before the libraries that they need
    removal += {"--remove-section", cpu_passes::agreed::section};
  }
  if (command.size() != plain_length) run(command);
  run(removal);
  result.file.clear();
}

} // namespace falx::detail::driver
