#include "compiler/driver/flags.hpp"

#include "compiler/driver/cpu_kernels.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include <unistd.h>

namespace falx::detail::driver {
namespace {

bool is_for_linker(const argument& flag) {
  return flag.is(
      {"-l*", "-L*",  "-Wl,*",   "-Xlinker",   "-shared",     "-shared-lib*", "-static*",       "-rdynamic",     "-r",
       "-s",  "-pie", "-no-pie", "-fuse-ld=*", "--ld-path=*", "-nostdlib",    "-nodefaultlibs", "-nostartfiles", "-z",
       "-u",  "-e",   "-T",      "-rpath",     "--rtlib=*",   "-rtlib=*"});
}

/// Flags that choose the output, or write files beside it.
bool is_about_output(const argument& flag) {
  return flag.is({"-c", "-S", "-emit-llvm", "-fsyntax-only", "-M*", "-Wp,-M*", "-v", "-H", "-save-temps*", "-ftime-*",
                  "-fsave-optimization-record*", "--serialize-diagnostics"});
}

bool is_for_one_command(const argument& flag) { return is_for_linker(flag) || is_about_output(flag); }

/// Flags that instrument or tune the host's machine code.
bool is_for_host(const argument& flag) {
  return flag.is({"-O*",
                  "-g*",
                  "-pg",
                  "-R*",
                  "-mllvm",
                  "-fsanitize*",
                  "-fno-sanitize*",
                  "-fprofile*",
                  "-fcoverage*",
                  "--coverage",
                  "-ftest-coverage",
                  "-flto*",
                  "-fopenmp*",
                  "-fstack-*",
                  "-fcf-protection*",
                  "-fveclib=*",
                  "-finstrument*",
                  "-fxray*",
                  "-fpass-plugin=*",
                  "-fvisibility*",
                  "-mcmodel=*",
                  "-Wa,*",
                  "-Xassembler",
                  "-fwhole-program-vtables",
                  "-ffat-lto-objects",
                  "-mlong-double-*",
                  "-mfentry",
                  "-mnop-mcount",
                  "-mrecord-mcount",
                  "-mtls-dialect=*",
                  "-mfpmath=*",
                  "-fsplit-stack",
                  "-fsplit-machine-functions",
                  "-fpatchable-function-entry=*",
                  "-fzero-call-used-regs=*",
                  "-fbasic-block-sections=*",
                  "-fmemory-profile*",
                  "-fcs-profile-generate*",
                  "-Xarch_host",
                  "-ftrapv"});
}

/// A precompiled header suits neither pass of a file with GPU code, so these read the header's text.
arguments without_precompiled_headers(const arguments& flags) {
  arguments result;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == "-Xclang" && flags[i + 1] == "-include-pch")
      i += 3;
    else if (flags[i] == "-include" && (i == 0 || !flags[i - 1].starts_with("-X")))
      result += {"-Xclang", "-include", "-Xclang", flags[++i]};
    else
      result.push_back(flags[i]);
  }
  return result;
}

template <class Predicate> arguments user_flags(const setup& job, bool gpu_code, Predicate is_left_out) {
  arguments flags;
  for (const argument& item : job.line.items)
    if (item.role == argument::kind::flag && !is_left_out(item) && !item.is({"-Xarch_device"}))
      flags += item.is({"-Xarch_host"}) ? arguments{item.words[1]} : item.words;
  return gpu_code ? without_precompiled_headers(flags) : flags;
}

/// Flags that raise the user's language standard to C++20, where that is needed.
arguments standard(const setup& job, const argument& source) {
  const argument* chosen = job.line.last({"-std=*", "--std=*"});
  if (chosen == nullptr) return {"-std=gnu++20"};
  if (!job.line.asks_for_old_standard() || !source.uses_falx) return {};
  // The rest keeps the meaning of older code, and spares it warnings that its own standard does not give.
  arguments flags{chosen->name().find("gnu") != std::string::npos ? "-std=gnu++20" : "-std=c++20", "-fno-char8_t",
                  "-Wno-deprecated-enum-enum-conversion", "-Wno-deprecated-enum-float-conversion"};
  if (job.tools.own_clang)
    flags += {"-Wno-deprecated-volatile", "-Wno-deprecated-this-capture", "-Wno-ambiguous-reversed-operator"};
  return flags;
}

bool is_fast_math(const command_line& line) {
  const argument* model = line.last({"-ffast-math", "-Ofast", "-fno-fast-math"});
  return model != nullptr && !model->is({"-fno-fast-math"});
}

/// What both passes get after the user's flags.
arguments overrides(const setup& job, const argument& source) {
  const command_line& line = job.line;
  arguments flags = standard(job, source);
  // Infinities are the identities of min and max, so fast mathematics may not assume that there are none.
  if (is_fast_math(line) && !line.has({"-ffinite-math-only"})) flags += {"-fno-finite-math-only", "-D__FAST_MATH__=1"};
  return flags;
}

/// What both passes get before the user's flags, which may override it.
arguments defaults(const setup& job, bool gpu_code) {
  arguments flags{job.tools.compiler, "-pthread", "-fno-math-errno"};
  const fs::path headers = job.tools.prefix / "include";
  if (headers != "/usr/include") flags += {"-isystem", headers};
  if (job.line.dpcpp) flags += {"-isystem", job.tools.prefix / "lib/falx/dpcpp", "-DFALX_DETAIL_DPCPP=1"};
  // Programs ask for this macro before they include any header. Clang defines it in a file with GPU code.
  if (job.line.says_sycl && !gpu_code) flags.emplace_back("-DSYCL_LANGUAGE_VERSION=202012L");
  if (!job.line.has({"-march=*"}) && !job.x86_level().empty())
    flags.push_back("-march=" +
                    (job.line.cpu_levels.empty() ? job.x86_level() : name_of_x86_level(*job.line.cpu_levels.begin())));
  if (!job.tools.frontend.empty())
    flags += {"-Xclang", "-load", "-Xclang", job.tools.frontend, "-DFALX_DETAIL_FRONTEND=1"};
  // Messages reach the terminal through falx++.
  if (isatty(STDERR_FILENO) != 0) flags.emplace_back("-fdiagnostics-color=always");
  if (gpu_code) {
    format_set formats{};
    for (const gpu_target& each : job.gpu_targets) formats = formats | each.format;
    flags += {"-DFALX_DETAIL_HAS_GPU_CODE=1",
              "-DFALX_DETAIL_IMAGE_FORMATS=" + std::to_string(static_cast<unsigned>(formats))};
  }
  if (job.line.check) flags.emplace_back("-DFALX_DETAIL_CHECKED=1");
  for (const plugin& each : job.plugins) {
    std::string name = each.name;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
    flags.push_back("-DFALX_DETAIL_PASS_" + name + "=1");
  }
  return flags + job.mpi_compile_flags;
}

arguments input(const argument& source) {
  if (source.role == argument::kind::cxx_source) return {"-x", "c++", source.name()};
  return source.language.empty() ? source.words : arguments{"-x", source.language, source.name()};
}

/// The flags of the host pass of a file with GPU code, for a command that writes no file and says nothing.
arguments without_output(const setup& job, const argument& source) {
  return defaults(job, true) + user_flags(job, true, is_for_one_command) + overrides(job, source) + arguments{"-w"} +
         (job.tools.own_clang ? arguments{"-Xclang", "-fsycl-is-host", "-Qunused-arguments"} : arguments{});
}

bool is_gcc(const fs::path& compiler) {
  const std::string name = fs::canonical(compiler).filename();
  return name.find("g++") != std::string::npos && name.find("clang") == std::string::npos;
}

bool wants_lines(const command_line& line) {
  const argument* level = line.last({"-g", "-g0", "-g1", "-g2", "-g3", "-ggdb*", "-gdwarf*", "-gline-*"});
  return line.check || (level != nullptr && !level->is({"-g0"}));
}

/// Kernels may fuse a * b + c and call libmvec, while host code gives the results that it has under the plain compiler.
/// Only the CPU passes can tell the two apart (compiler/cpu/host_code.hpp), so without them neither happens.
arguments floating_point_defaults(const setup& job) {
  const command_line& line = job.line;
  if (job.x86_level().empty()) return {};
  const bool has_passes = job.loop_obstacle().empty();
  const auto attribute = [](const char* name) {
    return arguments{"-Xclang", "-default-function-attr", "-Xclang", name};
  };
  arguments flags;
  // These settle it, or give the plain compiler the fused instruction too.
  if (!line.has({"-ffp-contract=*", "-ffp-model=*", "-ffast-math", "-Ofast", "-march=*", "-mfma", "-mavx512*"}))
    flags += has_passes ? attribute("falx-fuse-in-kernels-only") : arguments{"-ffp-contract=off"};
  const argument* library = line.last({"-fveclib=*"});
  if (has_passes && (library == nullptr || library->is({"-fveclib=libmvec"}))) flags += attribute("falx-libmvec");
  return flags;
}

/// What the host pass and the CPU's device pass get before the user's flags.
arguments cpu_defaults(const setup& job, bool gpu_code) {
  arguments command = defaults(job, gpu_code);
  if (job.line.check) command += {"-gdwarf-4", "-g1", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"};
  // GCC would merge the calls of different lines, which checked mode tells apart by their addresses.
  if (job.line.check && is_gcc(job.tools.compiler))
    command += {"-fno-crossjumping", "-fno-tree-tail-merge", "-fno-code-hoisting", "-fno-ipa-icf"};
  if (gpu_code) command += {"-Xclang", "-fsycl-is-host"};
  command += floating_point_defaults(job) + cpu_kernel_flags(job);
  // A large private array would otherwise reach over the guard pages of its fiber, into the stack of another.
  command.emplace_back("-fstack-clash-protection");
  // Work-items share the counters, on several threads and in the lanes of a vector.
  if (job.line.has({"--coverage", "-coverage", "-fprofile-arcs", "-fprofile-generate*", "-fprofile-instr-generate*"}))
    command.emplace_back("-fprofile-update=atomic");
  return command;
}

/// Whether -I or CPATH leads to CUDA's headers.
bool finds_cuda_headers(const command_line& line) {
  std::vector<fs::path> folders;
  for (const argument& item : line.items)
    if (item.is({"-I*"})) folders.emplace_back(item.words.size() == 2 ? item.words[1] : item.name().substr(2));
  const char* listed = std::getenv("CPATH");
  std::istringstream list(listed != nullptr ? listed : "");
  for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  return std::ranges::any_of(folders,
                             [](const fs::path& folder) { return access((folder / "cuda.h").c_str(), F_OK) == 0; });
}

arguments target_flags(const gpu_target& target) {
  if (target.format == image_format::spirv) return {"--offload-targets=spirv64-unknown-unknown", "-fno-jump-tables"};
  // A header that is shared with CUDA builds must not take this pass for nvcc's.
  return {"--offload-targets=nvptx64-nvidia-cuda",
          "-nogpulib",
          "--offload-arch=" + target.name(),
          "-Xclang",
          "-target-feature",
          "-Xclang",
          "+ptx" + std::to_string(target.ptx_version),
          "-ffp-contract=fast",
          "-Wno-unknown-cuda-version",
          "-U__CUDA_ARCH__",
          "-D__SYCL_CUDA_ARCH__=" + std::to_string(target.architecture * 10)};
}

} // namespace

arguments host_command(const setup& job, const argument& source, bool gpu_code) {
  const arguments user = user_flags(job, gpu_code, is_for_linker);
  if (source.role == argument::kind::foreign_source) return arguments{job.tools.compiler} + user + input(source);

  arguments command = cpu_defaults(job, gpu_code);
  for (const plugin& each : job.plugins)
    if (each.host) command.push_back("-fpass-plugin=" + each.file.string());
  return command + user + overrides(job, source) + input(source);
}

arguments cpu_device_command(const setup& job, const argument& source, bool gpu_code) {
  arguments command = cpu_defaults(job, gpu_code) + user_flags(job, true, is_for_one_command) + overrides(job, source);
  // A warning of this pass alone must not send the kernels back to the host's.
  command += {"-D__SYCL_DEVICE_ONLY__=1",
              "-DFALX_DETAIL_DEVICE_PASS=1",
              "-c",
              "-emit-llvm",
              "-fno-lto",
              "-Xclang",
              "-disable-llvm-passes",
              "-Wno-error",
              "-Qunused-arguments"};
  // Device code names these address spaces, and the CPU has one.
  for (const char* space : {"constant", "global", "local", "private"})
    command.push_back(std::string("-Dopencl_") + space + '=');
  return command + input(source);
}

arguments device_command(const setup& job, const argument& source, const gpu_target& target) {
  arguments command = defaults(job, true) + arguments{"-fsycl", "-fsycl-device-only"} + target_flags(target);
  command += {"-O3",
              "-Xclang",
              "-disable-llvm-passes",
              "-Qunused-arguments",
              "-Wno-overriding-option",
              "-DFALX_DETAIL_DEVICE_PASS=1"};
  // Clang adds the toolkit's headers as the last of the system's, and then ignores a user's -I for them.
  if (finds_cuda_headers(job.line)) command.emplace_back("-nogpuinc");
  if (job.line.has({"-Ofast"})) command.emplace_back("-ffast-math");
  // As nvcc and the CPU do. Without it, each approximate instruction needs several more for subnormal numbers.
  if (is_fast_math(job.line)) command += {"-Xclang", "-fdenormal-fp-math-f32=preserve-sign"};
  if (wants_lines(job.line)) command.emplace_back("-gline-directives-only");
  command += user_flags(job, true, [](const argument& flag) {
    return is_for_linker(flag) || is_about_output(flag) || is_for_host(flag);
  });
  for (const argument& item : job.line.items)
    if (item.is({"-Xarch_device"})) command.push_back(item.words[1]);
  // This pass takes a variable that only the host's code needs for unused. The host pass reports those that are.
  command += {"-Wno-unused-const-variable", "-Wno-unused-variable"};
  // Both passes must see the same declarations, and clang has no OpenMP in this one. From 5.0 on, omp.h needs it.
  if (job.line.has({"-fopenmp", "-fopenmp=*"})) command += {"-D_OPENMP=201511", "-Wno-unused"};
  // Clang emits the host's virtual functions here too, and cannot compile the pause of std::atomic::wait in them.
  command += {"-D__builtin_ia32_pause()=static_cast<void>(0)"};
  command += {"-Xpreprocessor", "-U_FORTIFY_SOURCE", "-Wno-source-uses-openmp"};
  return command + overrides(job, source) + input(source);
}

arguments parse_command(const setup& job, const argument& source) {
  return without_output(job, source) + arguments{"-fsyntax-only"} + input(source);
}

arguments scan_command(const setup& job, const argument& source) {
  return without_output(job, source) + arguments{"-M"} + input(source);
}

arguments macro_search_command(const setup& job, const argument& source) {
  return defaults(job, false) + user_flags(job, false, is_for_one_command) + overrides(job, source) +
         arguments{"-E", "-dU"} + input(source);
}

arguments plugin_argument(const std::string& name, const fs::path& file) {
  return {"-Xclang", "-plugin-arg-falx", "-Xclang", name + '=' + file.string()};
}

arguments dependency_flags(const command_line& line, const fs::path& file) {
  if (file.empty()) return {};
  arguments flags{line.last({"-MD", "-MMD"})->name(), "-MF", file, "-MT", "x"};
  if (line.has({"-MP"})) flags.emplace_back("-MP");
  return flags;
}

arguments device_link_command(const setup& job, const std::string& step, const fs::path& output) {
  arguments command{job.tools.device_link,
                    "--step=" + step,
                    "--output=" + output.string(),
                    "--shims=" + (job.tools.prefix / "lib/falx").string(),
                    "--spirv-val=" + job.tools.spirv_val.string(),
                    "--libdevice=" + job.tools.libdevice.string(),
                    "--ptxas=" + job.tools.ptxas.string()};
  for (const plugin& each : job.plugins)
    if (each.device) command.push_back("--plugin=" + each.file.string());
  if (!job.cross_triple.empty()) command.push_back("--host=" + job.cross_triple);
  return command;
}

arguments link_command(const setup& job, const arguments& objects) {
  arguments command{job.tools.compiler};
  if (job.tools.own_clang) command.emplace_back("-Qunused-arguments");
  auto object = objects.begin();
  for (const argument& item : job.line.items) {
    if (item.is_source() && !item.is_linked()) continue;
    if (item.is_source())
      command.push_back(*object++);
    else if (job.tools.own_clang && fs::path(item.name()).filename() == "libgomp.so")
      command.emplace_back("-fopenmp"); // CMake found GCC's OpenMP library; clang's serves the code of both
    else if (!item.is({"-M*", "-Xarch_*"}))
      command += item.words;
  }
  if (!job.line.output.empty()) command += {"-o", job.line.output};
  if (job.line.has({"-r"})) return command;
  const fs::path folder = job.tools.prefix / "lib";
  command += job.mpi_link_flags;
  // The libfalx beside falx++ is for this machine's processor.
  if (job.cross_triple.empty()) command += {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder};
  command += {"-lfalx", "-Wl,--wrap=__assert_fail"};
  if (!job.x86_level().empty()) command.emplace_back("-lmvec");
  return command + arguments{"-lm", "-pthread"};
}

} // namespace falx::detail::driver
