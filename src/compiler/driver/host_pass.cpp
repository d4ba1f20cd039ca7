#include "compiler/driver/host_pass.hpp"

#include "compiler/driver/flags.hpp"

#include <iostream>
#include <sstream>

namespace falx::detail::driver {
namespace {

void warn(const setup& job, const argument& source, const std::string& reason) {
  if (job.line.has({"-w"})) return;
  std::cerr << source.name() << ": warning: its kernels will not see __SYCL_DEVICE_ONLY__ on the CPU, " << reason
            << ". --falx-cpu-kernels=host accepts that\n";
}

/// Without the plugin, only the preprocessor can tell. It runs beside the host pass.
void run_and_warn_if_asked(const setup& job, const argument& source, const arguments& host, message_filter& messages,
                           const temporary_folder& folder) {
  const fs::path text = folder / "macros";
  background_job search({macro_search_command(job, source) + arguments{"-o", text}}, folder / "macros.log");
  messages.run(host);
  if (search.finish() == 0 && read_file(text).find("#undef __SYCL_DEVICE_ONLY__") != std::string::npos)
    warn(job, source, "since that needs clang 22");
}

std::string first_error(const fs::path& log) {
  std::istringstream lines(read_file(log));
  for (std::string line; std::getline(lines, line);)
    if (line.find("error: ") != std::string::npos) return line;
  return "an unknown error";
}

} // namespace

fs::path run_host_pass(const setup& job, const argument& source, bool gpu_code, const arguments& host,
                       message_filter& messages, const temporary_folder& folder) {
  const command_line& line = job.line;
  const bool is_required = line.cpu_kernels == cpu_source::device;
  if (line.cpu_kernels == cpu_source::host) return messages.run(host), fs::path();
  if (job.tools.frontend.empty()) return run_and_warn_if_asked(job, source, host, messages, folder), fs::path();

  // -save-temps preprocesses apart, where no plugin runs.
  if (!is_required && !line.has({"-save-temps*"})) {
    messages.run(host + plugin_argument("stop-if-asked", folder / "asked"));
    if (!fs::exists(folder / "asked")) return {};
  }

  const fs::path log = folder / "cpu.log";
  const fs::path code = folder / "cpu.bc";
  const fs::path described = folder / "cpu.json";
  const fs::path dependencies = line.has({"-MD", "-MMD"}) ? folder / "cpu.d" : "";
  int status = run_logged(cpu_device_command(job, source, gpu_code) + plugin_argument("describe-cpu", described) +
                              dependency_flags(line, dependencies) + arguments{"-o", code},
                          log);
  if (status == 0) {
    arguments merging = host + plugin_argument("cpu-description", described) + plugin_argument("cpu-code", code);
    // The other passes must see the merged code, and passes run in the order of their flags.
    merging.insert(merging.begin() + 1, "-fpass-plugin=" + job.tools.frontend.string());
    std::erase_if(merging, [](const std::string& word) { return word.starts_with("-save-temps"); });
    status = run_logged(merging, log);
  }
  if (status == 0 || is_required) {
    messages.print_new(log);
    if (status != 0) throw tool_failure{status};
    return dependencies;
  }
  messages.run(host); // an error of the file itself ends here
  warn(job, source, "since that code does not compile there (" + first_error(log) + ")");
  return {};
}

} // namespace falx::detail::driver
