// falx++: stands in for a C++ compiler, and gives each file its GPU code.
#include "compiler/driver/compile.hpp"
#include "compiler/driver/conventions.hpp"
#include "compiler/driver/link.hpp"
#include "compiler/driver/module_scan.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace falx::detail::driver {
namespace {

constexpr const char* help = R"(usage: falx++ [flag...] file...

Compiles SYCL 2020 for the CPU, NVIDIA GPUs and OpenCL devices. It takes the flags of clang++, g++ and DPC++, and:

  --falx-targets=LIST  cpu, cpu,cuda or cpu,cuda:sm_80,cuda:sm_90; the default is cpu,cuda where the toolchain allows.
                       Add spirv for OpenCL devices
  --falx-cxx=COMPILER  the host compiler, in place of FALX_CXX or clang 22
  --falx-cpu-kernels=host|device
                       the pass that CPU kernels come from; by default the device's, if the file asks for its macro
  --falx-cpu-levels=v2,v3,v4
                       build CPU kernels for each of these x86-64 levels, and other code for the lowest
  --falx-dpcpp         give DPC++'s header names, version macros and --version; falx-dpc++ implies it
  --falx-check         check kernels for misuse as they run
  --falx-report        say which kernels became loops on the CPU, and each GPU kernel's registers, stack and spills
  --falx-passes=off    run all work-group kernels on fibers on the CPU
  --falx-mpi           compile and link with MPI
  --falx-ptx=FILE      save the PTX
  --falx-spirv=FOLDER  save the SPIR-V, a module for each kernel
  --falx-verbose       print each command

falx-info lists the devices and the toolchain.
)";

/// Refuses an output that is one of the inputs, which a failed build would remove.
void protect_inputs(const command_line& line) {
  std::error_code ignored;
  for (const argument& item : line.items)
    if (item.role != argument::kind::flag && fs::is_regular_file(item.name(), ignored) &&
        fs::equivalent(item.name(), line.output, ignored))
      throw std::runtime_error("the output '" + line.output + "' is also an input: give -o another name");
}

/// With a link, the files that come with an object are named after the program, since the object is temporary.
arguments side_file_names(const command_line& line, const argument& source) {
  arguments flags;
  if (line.has({"--coverage", "-ftest-coverage", "-fprofile-arcs", "-gsplit-dwarf*", "-ftime-trace"}))
    flags += {"-dumpdir", (line.output.empty() ? "a" : line.output) + '-'};
  if (!line.has({"-MD", "-MMD"})) return flags;
  fs::path target = line.output.empty() ? fs::path(source.name()).stem().string() + ".o" : line.output;
  if (!line.has({"-MT*", "-MQ*"})) flags += {"-MQ", target};
  if (!line.has({"-MF*"})) flags += {"-MF", target.replace_extension(".d")};
  return flags;
}

void compile_and_link(const setup& job, const std::vector<argument>& sources) {
  const temporary_folder folder;
  arguments objects;
  for (const argument& source : sources) {
    if (!source.is_linked()) {
      compile(job, source, "", {});
      continue;
    }
    objects.push_back(folder / (std::to_string(objects.size()) + '-' + fs::path(source.name()).stem().string() + ".o"));
    compile(job, source, objects.back(), side_file_names(job.line, source));
  }
  link(job, objects, folder);
}

/// Whoever names g++ knows that it makes no GPU code. Another clang looks as if it would.
void warn_of_other_clang(const setup& job, const std::vector<argument>& sources) {
  const bool is_clang = fs::canonical(job.tools.compiler).filename().string().find("clang") != std::string::npos;
  if (is_clang && !job.tools.own_clang && job.line.gpu != gpu_request::no && !job.line.has({"-w"}) &&
      std::ranges::any_of(sources, &argument::uses_falx))
    std::cerr << "falx++: warning: " << job.tools.compiler.string()
              << " is not the clang 22 that Falx was built for, so there is no GPU code, and work-group kernels are "
                 "slow on the CPU. --falx-targets=cpu accepts that\n";
}

void build(const setup& job) {
  const command_line& line = job.line;
  if (line.verbose) echo_commands();
  if (line.has({"--version"})) std::cout << version_text(line) << std::flush;

  if (std::ranges::all_of(line.items, [](const argument& item) { return item.role == argument::kind::flag; })) {
    if (line.items.empty()) throw std::runtime_error("no input files: falx++ --help lists the flags");
    arguments query{job.tools.compiler};
    for (const argument& item : line.items) query += item.words;
    return run(query);
  }

  std::vector<argument> sources;
  std::ranges::copy_if(line.items, std::back_inserter(sources), &argument::is_source);
  protect_inputs(line);
  warn_of_other_clang(job, sources);
  if (line.cpu_levels.size() > 1 && !sources.empty() && !job.loop_obstacle().empty() && !line.has({"-w"}))
    std::cerr << "falx++: warning: CPU kernels are built for the lowest of --falx-cpu-levels alone, because "
              << job.loop_obstacle() << '\n';
  if (line.report) {
    setenv("FALX_DETAIL_REPORT", "1", 1);
    if (!sources.empty() && !job.loop_obstacle().empty())
      std::cerr << "falx++: note: all work-group kernels use fibers on the CPU, because " << job.loop_obstacle()
                << '\n';
  }

  if (job.links()) return compile_and_link(job, sources);
  if (sources.empty()) throw std::runtime_error("no source files to compile");
  if (sources.size() > 1 && !line.output.empty())
    throw std::runtime_error("-o names one file, and there are " + std::to_string(sources.size()) +
                             " sources to compile: leave it out, or compile them one by one");
  for (const argument& source : sources) compile(job, source, line.output, {});
}

} // namespace
} // namespace falx::detail::driver

int main(int argc, char** argv) {
  using namespace falx::detail::driver;
  const arguments words = with_implied_flags({argv, argv + argc});
  const bool scans = fs::path(argv[0]).filename().string().starts_with("clang-scan-deps");
  if (!scans && std::ranges::find(words, "--help") != words.end()) {
    std::cout << help;
    return 0;
  }
  catch_interrupts();
  int status = 0;
  try {
    if (scans)
      scan_modules(words);
    else
      build(setup(words));
  } catch (const tool_failure& failure) {
    status = failure.status;
  } catch (const std::exception& error) {
    std::cerr << "falx++: error: " << error.what() << '\n';
    status = 1;
  }
  deliver_interrupt();
  return status;
}
