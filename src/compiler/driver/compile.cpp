#include "compiler/driver/compile.hpp"

#include "compiler/driver/flags.hpp"
#include "compiler/driver/link_status.hpp"

#include <algorithm>
#include <fstream>

namespace falx::detail::driver {
namespace {

/// Whether the file may include Falx. Most that do say so in their own text; the preprocessor settles the rest.
bool uses_falx(const setup& job, const argument& source, const temporary_folder& folder) {
  const std::string text = read_file(source.name());
  for (const char* word : {"sycl", "falx", "Falx", "oneapi/dpl"})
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
  if (!fs::is_regular_file(host)) return;
  const std::string rules = read_file(host);
  std::ofstream(host, std::ios::app) << rules.substr(0, rules.find(": ")) << read_file(device).substr(1);
}

/// Removes a file, unless the work that makes it was finished.
struct unfinished_file {
  fs::path file;
  ~unfinished_file() {
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored)) fs::remove(file, ignored);
  }
};

void compile_both(const setup& job, const argument& source, const std::string& output, const arguments& more,
                  const temporary_folder& folder) {
  const command_line& line = job.line;
  arguments host = host_command(job, source, true) + more;
  arguments device = device_command(job, source);
  if (line.has({"-fsyntax-only"})) {
    run(host);
    run(device + arguments{"-fsyntax-only"});
    return;
  }

  host += {"-o", output};
  device += {"-c", "-emit-llvm", "-o", folder / "device.bc"};
  const fs::path dependencies = dependency_file(line, more, output);
  if (!dependencies.empty()) {
    device += {line.last({"-MD", "-MMD"})->name(), "-MF", folder / "device.d", "-MT", "x"};
    if (line.has({"-MP"})) device.emplace_back("-MP");
  }

  // Only an ordinary object file can be given its images afterwards, so only then do the passes overlap.
  const argument* lto = line.last({"-flto", "-flto=*", "-fno-lto"});
  const bool overlap = !line.has({"-S", "-emit-llvm"}) && (lto == nullptr || lto->is({"-fno-lto"})) && output != "-" &&
                       (!fs::exists(output) || fs::is_regular_file(output));
  const fs::path images = folder / (overlap ? "images.o" : "images.bc");
  unfinished_file result{output};
  unfinished_file rules{dependencies};
  background_job device_pass({device, device_link_command(job, folder / "device.bc", images)}, folder / "log");
  const auto finish_device_pass = [&] {
    try {
      device_pass.finish();
    } catch (const tool_failure& failure) {
      if (failure.status != unreadable_bitcode) throw;
      run(device_command(job, source) + arguments{"-w", "-S", "-emit-llvm", "-o", folder / "device.ll"});
      run(device_link_command(job, folder / "device.ll", images));
    }
  };
  if (overlap) {
    run(host);
    finish_device_pass();
    run({"ld", "-r", "-o", folder / "merged.o", output, images});
    run({"objcopy", "--localize-symbol=__falx_images", folder / "merged.o", output});
  } else {
    finish_device_pass();
    run(host + arguments{"-Xclang", "-mlink-builtin-bitcode", "-Xclang", images});
  }
  merge_dependencies(dependencies, folder / "device.d");
  result.file.clear();
  rules.file.clear();
}

} // namespace

void compile(const setup& job, const argument& source, const std::string& output, const arguments& more) {
  const bool gpu_code = job.gpu && source.role == argument::kind::cxx_source;
  const arguments named = output.empty() ? arguments{} : arguments{"-o", output};
  if (!gpu_code || job.line.has({"-E", "-M", "-MM", "-###"}))
    return run(host_command(job, source, gpu_code) + more + named);

  const temporary_folder folder;
  argument file = source;
  if (source.name() == "-" || fs::is_other(source.name())) { // two passes cannot share a pipe
    file.words = {folder / (fs::path(source.name()).stem().string() + ".cpp")};
    std::ofstream(file.name()) << read_file(source.name() == "-" ? "/dev/stdin" : source.name());
  }
  if (!uses_falx(job, file, folder)) return run(host_command(job, file, false) + more + named);

  const bool text = job.line.has({"-S"});
  const char* extension = job.line.has({"-emit-llvm"}) ? (text ? ".ll" : ".bc") : (text ? ".s" : ".o");
  compile_both(job, file, output.empty() ? fs::path(file.name()).stem().string() + extension : output, more, folder);
}

} // namespace falx::detail::driver
