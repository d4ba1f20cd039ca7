#include "compiler/driver/compile.hpp"

#include "compiler/driver/cpu_kernels.hpp"
#include "compiler/driver/device_pass.hpp"
#include "compiler/driver/flags.hpp"
#include "compiler/driver/host_pass.hpp"
#include "compiler/driver/messages.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <list>

#include <unistd.h>

namespace falx::detail::driver {
namespace {

/// Whether the file may include Falx. Most that do say so in their own text; the preprocessor settles the rest.
bool uses_falx(const setup& job, const argument& source, const temporary_folder& folder) {
  const std::string text = read_file(source.name());
  for (const char* word : {"<sycl/", "<CL/sycl", "<falx/", "<oneapi/dpl", "sycl::"})
    if (text.find(word) != std::string::npos) return true;
  try {
    run(scan_command(job, source), folder / "headers");
  } catch (const tool_failure&) {
    return true; // the host pass will say what is wrong
  }
  return read_file(folder / "headers").find("falx/core/config.hpp") != std::string::npos;
}

/// The dependency file that a host command writes, or an empty path.
fs::path dependency_file(const command_line& line, const arguments& more, fs::path output) {
  if (!line.has({"-MD", "-MMD"})) return {};
  if (const argument* flag = line.last({"-MF*"}))
    return flag->words.size() == 2 ? flag->words[1] : flag->name().substr(3);
  const auto flag = std::ranges::find(more, "-MF");
  return flag != more.end() ? fs::path(flag[1]) : output.replace_extension(".d");
}

/// Adds a rule with the device pass's headers to the host pass's file. The device file's target is one letter.
void merge_dependencies(const fs::path& host, const fs::path& device) {
  if (device.empty() || !fs::is_regular_file(host)) return;
  const std::string rules = read_file(host);
  std::ofstream(host, std::ios::app) << rules.substr(0, rules.find(": ")) << read_file(device).substr(1);
}

/// Differs between any two files of a program, also where they have one name or one text.
std::string file_id(const setup& job, const argument& source) {
  return std::to_string(
      std::hash<std::string>()(job.fingerprint + '\0' + source.name() + '\0' + read_file(source.name())));
}

void check_syntax(const setup& job, const argument& source, const arguments& more, const temporary_folder& folder) {
  message_filter messages(folder / "log");
  messages.run(host_command(job, source, true) + more);
  for (const gpu_target& target : job.gpu_targets)
    if (!target.is_optional) messages.run(device_command(job, source, target) + arguments{"-fsyntax-only"});
}

void compile_both(const setup& job, const argument& source, const std::string& output, const arguments& more,
                  const temporary_folder& folder) {
  const command_line& line = job.line;
  const fs::path dependencies = dependency_file(line, more, output);
  const std::string id = file_id(job, source);
  unfinished_file result{output};
  unfinished_file rules{dependencies};
  std::list<device_pass> passes;
  for (const gpu_target& target : job.gpu_targets)
    passes.emplace_back(job, source, target, id, folder, !dependencies.empty());

  message_filter messages(folder / "log");
  const fs::path described = folder / "host.json";
  const auto embed = [&](const fs::path& images) {
    arguments command =
        device_link_command(job, "embed", images) + arguments{"--id=" + id, "--description=" + described.string()};
    if (line.has({"-w"})) command.emplace_back("--quiet");
    for (device_pass& each : passes) {
      if (each.finish(messages))
        command.push_back(each.file(".part"));
      else if (!line.has({"-w"}))
        std::cerr << source.name() << ": warning: the file cannot be compiled to SPIR-V, so its kernels will throw on "
                  << "an OpenCL device; spirv in --falx-targets shows the errors\n";
    }
    run(command);
  };

  // Only an ordinary object file can be given its images afterwards. Any other output needs them in its host pass.
  arguments host = host_command(job, source, true) + more + plugin_argument("describe", described);
  const auto run_host = [&](const arguments& rest) {
    merge_dependencies(dependencies, run_host_pass(job, source, true, host + rest, messages, folder));
  };
  const argument* lto = line.last({"-flto", "-flto=*", "-fno-lto"});
  if (!line.has({"-S", "-emit-llvm"}) && (lto == nullptr || lto->is({"-fno-lto"})) && output != "-" &&
      (!fs::exists(output) || fs::is_regular_file(output))) {
    // Until it is whole the object has another extension, which leaves the names of the files beside it as they are.
    const unfinished_file partial{fs::path(output).replace_extension(".falx" + std::to_string(getpid()))};
    if (!dependencies.empty() && !line.has({"-MT*", "-MQ*"}) && std::ranges::count(more, "-MQ") == 0)
      host += {"-MQ", output};
    compile_with_parts(job, partial.file, folder, [&] { run_host({"-o", partial.file}); });
    embed(folder / "images.o");
    run({job.binary_tool("ld"), "-r", "-o", folder / "merged.o", partial.file, folder / "images.o"});
    run({job.binary_tool("objcopy"), "--localize-symbol=__falx_file", folder / "merged.o", partial.file});
    fs::rename(partial.file, output);
  } else {
    messages.run(parse_command(job, source) + plugin_argument("describe", described));
    embed(folder / "images.bc");
    run_host({"-o", output, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", folder / "images.bc"});
  }
  for (const device_pass& each : passes)
    if (fs::exists(each.file(".d"))) merge_dependencies(dependencies, each.file(".d"));
  result.file.clear();
  rules.file.clear();
}

} // namespace

void compile(const setup& job, const argument& source, const std::string& output, arguments more) {
  // A header needs it too: a clang whose configuration has flags for the linker would try to link one.
  if (!job.stops_early()) more.emplace_back("-c");
  const bool is_cxx = source.role == argument::kind::cxx_source;
  const bool gpu_code = job.gpu && is_cxx;
  const bool host_alone =
      !is_cxx || job.line.has({"-E", "-M", "-MM", "-###"}) || (!gpu_code && job.line.has({"-fsyntax-only"}));
  const arguments named = output.empty() ? arguments{} : arguments{"-o", output};
  const bool may_keep_standard = is_cxx && job.line.asks_for_old_standard();
  if (host_alone && !may_keep_standard) return run(host_command(job, source, gpu_code) + more + named);

  const temporary_folder folder;
  argument file = source;
  if (source.name() == "-" || fs::is_other(source.name())) { // two passes cannot share a pipe
    file.words = {folder / (fs::path(source.name()).stem().string() + ".cpp")};
    std::ofstream(file.name()) << read_file(source.name() == "-" ? "/dev/stdin" : source.name());
  }
  if (gpu_code || may_keep_standard) file.uses_falx = uses_falx(job, file, folder);
  if (host_alone || !file.uses_falx) return run(host_command(job, file, gpu_code && file.uses_falx) + more + named);
  if (job.line.has({"-fsyntax-only"})) return check_syntax(job, file, more, folder);

  const bool text = job.line.has({"-S"});
  const char* extension = job.line.has({"-emit-llvm"}) ? (text ? ".ll" : ".bc") : (text ? ".s" : ".o");
  const std::string result = output.empty() ? fs::path(file.name()).stem().string() + extension : output;
  if (gpu_code) return compile_both(job, file, result, more, folder);
  message_filter messages(folder / "log");
  const arguments host = host_command(job, file, false) + more + named;
  compile_with_parts(job, result, folder, [&] {
    merge_dependencies(dependency_file(job.line, more, result),
                       run_host_pass(job, file, false, host, messages, folder));
  });
}

} // namespace falx::detail::driver
