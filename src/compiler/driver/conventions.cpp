#include "compiler/driver/conventions.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>

namespace falx::detail::driver {

void respell(argument& flag) {
  static const std::map<std::string, std::string> spellings{{"-xHost", "-march=native"},
                                                            {"-xhost", "-march=native"},
                                                            {"-xSSE4.2", "-march=x86-64-v2"},
                                                            {"-xAVX", "-march=sandybridge"},
                                                            {"-xCORE-AVX2", "-march=x86-64-v3"},
                                                            {"-xCORE-AVX512", "-march=x86-64-v4"},
                                                            {"-qopenmp", "-fopenmp"},
                                                            {"-fiopenmp", "-fopenmp"},
                                                            {"-qopenmp-simd", "-fopenmp-simd"},
                                                            {"--output", "-o"},
                                                            {"--language", "-x"},
                                                            {"--compile", "-c"},
                                                            {"--assemble", "-S"},
                                                            {"--preprocess", "-E"},
                                                            {"--shared", "-shared"},
                                                            {"--static", "-static"},
                                                            {"--include", "-include"},
                                                            {"--include-directory", "-I"},
                                                            {"--library-directory", "-L"},
                                                            {"--define-macro", "-D"},
                                                            {"--undefine-macro", "-U"}};
  const std::string word = flag.name();
  const std::size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
  const auto found = spellings.find(word.substr(0, equals));
  if (found == spellings.end()) return;
  flag.words = {found->second};
  if (equals != std::string::npos) flag.words.push_back(word.substr(equals + 1));
}

bool means_nothing_here(const argument& flag) {
  // clang-format off
  return flag.is({"-fsycl*", "-fno-sycl*", "-sycl-std=*", "-lsycl", "-nolibsycl", "-Xs", "-Xsycl-target-*",
                  "-Xspirv-translator*", "-fp-model*", "-fcuda-*", "-fgpu-*", "-ftarget-register-alloc-mode=*",
                  "-ftarget-compile-fast", "-ftarget-export-symbols", "-fpreview-breaking-changes", "-foffload-fp32-*",
                  "-fno-offload-fp32-*", "--offload-compress*", "-fimf-*", "-qopt-*", "-ipo", "-Wsycl-*", "-Wno-sycl-*",
                  "-Wno-incorrect-sub-group-size", "-Wno-linker-warnings", "-Wno-recommended-option",
                  "-Rno-debug-disables-optimization", "--acpp-use-accelerated-cpu", "--acpp-explicit-multipass",
                  "--acpp-export-all"});
  // clang-format on
}

std::string targets_of_acpp(const std::string& list) {
  std::string text = list;
  std::ranges::replace(text, ';', ',');
  std::istringstream parts(text);
  std::string targets = "cpu";
  for (std::string part; std::getline(parts, part, ',');) {
    if (part == "generic") return {};
    if (part.starts_with("omp")) continue;
    if (!part.starts_with("cuda") && !part.starts_with("sm_"))
      throw std::runtime_error("--acpp-targets=" + list + ": Falx has no target '" + part +
                               "': give omp, cuda:sm_90 or generic");
    const std::size_t architecture = part.find("sm_");
    targets += architecture == std::string::npos ? ",cuda" : ",cuda:" + part.substr(architecture);
  }
  return targets;
}

void refuse_impossible(const command_line& line, bool links) {
  if (const argument* library = line.last({"-stdlib=*", "--stdlib=*"});
      library != nullptr && library->name().ends_with("=libc++"))
    throw std::runtime_error(library->name() + ": libfalx is built with libstdc++, and its functions take that "
                                               "library's types: leave the flag out");
  if (const argument* fixed = line.last({"-static", "-static-pie"}); fixed != nullptr && links)
    throw std::runtime_error(fixed->name() + ": libfalx is a shared library, and opens the GPU's driver as another: "
                                             "leave the flag out, and ship libfalx.so with the program");
  for (const argument& item : line.items)
    if (item.role == argument::kind::linker_input && fs::path(item.name()).extension() == ".cu")
      throw std::runtime_error(item.name() + ": falx++ does not compile CUDA: make an object with nvcc -c and link "
                                             "that, or put -x c++ before a file that is SYCL");
}

std::string version_text(const command_line& line) {
  // Build scripts look for "DPC++", and compare the first version number that they find with those of its releases.
  const char* conventions = "Falx, not Intel's, with the conventions of the oneAPI DPC++ compiler 2025.2.0\n";
  return std::string(line.dpcpp ? conventions : "") + "Falx " FALX_VERSION "\n";
}

} // namespace falx::detail::driver
