#include "compiler/driver/link.hpp"

#include "compiler/driver/flags.hpp"
#include "compiler/driver/link_status.hpp"

namespace falx::detail::driver {
namespace {

bool has_packets(const fs::path& program, const temporary_folder& folder) {
  try {
    run({"readelf", "--section-headers", "--wide", program}, folder / "sections");
  } catch (const tool_failure&) {
    return false; // the user has asked the linker for another format
  }
  return read_file(folder / "sections").find(packet_section) != std::string::npos;
}

} // namespace

void link(const setup& job, const arguments& objects, const temporary_folder& folder) {
  const arguments command = link_command(job, objects);
  run(command);
  const fs::path program = job.line.output.empty() ? "a.out" : job.line.output;
  if (!job.gpu || job.line.has({"-r", "-###"}) || !fs::is_regular_file(program) || !has_packets(program, folder))
    return;

  unfinished_file result{program};
  const fs::path linked = folder / "linked.o";
  run(device_link_command(job, "program", linked) + arguments{fs::absolute(program)});
  if (fs::exists(linked)) run(command + arguments{linked});
  run({"objcopy", "--remove-section", packet_section, fs::absolute(program)});
  result.file.clear();
}

} // namespace falx::detail::driver
