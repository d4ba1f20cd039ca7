#include "compiler/driver/command_line.hpp"

#include "compiler/driver/conventions.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace falx::detail::driver {
namespace {

bool takes_value(const argument& flag) {
  // clang-format off
  return flag.is({"-o", "-x", "-D", "-U", "-I", "-L", "-l", "-B", "-T", "-u", "-e", "-z", "-MF", "-MT", "-MQ", "-MJ",
                  "-include", "-include-pch", "-imacros", "-isystem", "-iquote", "-idirafter", "-isysroot", "-iprefix",
                  "-iwithprefix", "-iwithprefixbefore", "-cxx-isystem", "-mllvm", "-target", "-rpath", "--sysroot",
                  "--param", "--serialize-diagnostics", "-dumpdir", "-dumpbase", "-dumpbase-ext", "-Xclang", "-Xlinker",
                  "-Xassembler", "-Xpreprocessor", "-Xcuda-ptxas", "-Xs", "-Xsycl-target-*", "-fp-model",
                  "-Xspirv-translator*", "-Xarch_host", "-Xarch_device", "-resource-dir", "-working-directory",
                  "-ivfsoverlay", "--config", "-Xopenmp-target*"});
  // clang-format on
}

arguments expand_files(const arguments& words, int depth) {
  arguments expanded;
  for (const std::string& word : words) {
    if (!word.starts_with('@')) {
      expanded.push_back(word);
      continue;
    }
    if (!fs::exists(word.substr(1))) throw std::runtime_error(word + ": no such file of arguments");
    if (depth == 32) throw std::runtime_error(word + " includes itself");
    expanded += expand_files(split_words(read_file(word.substr(1))), depth + 1);
  }
  return expanded;
}

argument::kind role_of(const std::string& file, const std::string& language) {
  if (language == "c++") return argument::kind::cxx_source;
  if (language == "c++-header") return argument::kind::cxx_header;
  if (!language.empty())
    return language.starts_with("c++") ? argument::kind::preprocessed_cxx : argument::kind::foreign_source;
  const argument extension{argument::kind::flag, {fs::path(file).extension()}};
  if (file == "-" || extension.is({".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP", ".c"}))
    return argument::kind::cxx_source;
  if (extension.is({".h", ".hh", ".hpp", ".hxx"})) return argument::kind::cxx_header;
  if (extension.is({".ii"})) return argument::kind::preprocessed_cxx;
  if (extension.is({".i", ".s", ".S", ".ll", ".bc"})) return argument::kind::foreign_source;
  return argument::kind::linker_input;
}

/// What follows the first = of a flag.
std::string value_of(const argument& flag) { return flag.name().substr(flag.name().find('=') + 1); }

} // namespace

bool argument::is(std::initializer_list<std::string_view> patterns) const {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name().starts_with(pattern.substr(0, pattern.size() - 1)) : name() == pattern;
  });
}

arguments split_words(std::string_view text) {
  arguments words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (letter == '\\' && i + 1 < text.size())
      words.back() += text[++i];
    else if (quote != 0 ? letter == quote : letter == '"' || letter == '\'')
      quote = quote != 0 ? '\0' : letter;
    else
      words.back() += letter;
  }
  return words;
}

arguments with_implied_flags(const arguments& command) {
  const bool dpcpp = fs::path(command.front()).filename() == "falx-dpc++";
  return (dpcpp ? arguments{"--falx-dpcpp"} : arguments{}) + arguments(command.begin() + 1, command.end());
}

command_line::command_line(const arguments& words) {
  const arguments all = expand_files(words, 0);
  std::string language;
  for (auto word = all.begin(); word != all.end(); ++word) {
    if (!word->starts_with('-') || *word == "-") {
      if (*word == "-") items.push_back({argument::kind::flag, {"-iquote", "."}}); // it may be compiled from a copy
      items.push_back({role_of(*word, language), {*word}, language});
      continue;
    }
    argument flag{argument::kind::flag, {*word}};
    respell(flag);
    if (flag.words.size() == 1 && (takes_value(flag) || flag.is({"--falx-launch"}))) {
      if (++word == all.end()) throw std::runtime_error(flag.name() + " needs a value");
      flag.words.push_back(*word);
    }
    const auto value = [&] { return flag.words.size() == 2 ? flag.words[1] : flag.name().substr(2); };
    if (flag.is({"-o*"}))
      output = value();
    else if (flag.is({"-x*"}))
      language = value() == "none" ? "" : value();
    else if (!take_own_flag(flag) && !take_dpcpp_flag(flag))
      items.push_back(std::move(flag));
  }
}

const argument* command_line::last(std::initializer_list<std::string_view> patterns) const {
  const auto found = std::find_if(items.rbegin(), items.rend(), [&](const argument& item) {
    return item.role == argument::kind::flag && item.is(patterns);
  });
  return found != items.rend() ? &*found : nullptr;
}

bool command_line::asks_for_old_standard() const {
  const argument* chosen = last({"-std=*", "--std=*"});
  return chosen != nullptr && chosen->name().find("++2") == std::string::npos;
}

bool command_line::take_own_flag(const argument& flag) {
  if (!flag.is({"--falx*"})) return false;
  if (flag.is({"--falx-targets=*"}))
    take_targets(value_of(flag));
  else if (flag.is({"--falx-cxx=*"}))
    compiler = value_of(flag);
  else if (flag.is({"--falx-ptx=*"}))
    ptx_file = value_of(flag);
  else if (flag.is({"--falx-spirv=*"}))
    spirv_folder = value_of(flag);
  else if (flag.is({"--falx-passes=on", "--falx-passes=off"}))
    passes = value_of(flag) == "on";
  else if (flag.is({"--falx-cpu-kernels=host", "--falx-cpu-kernels=device"}))
    cpu_kernels = value_of(flag) == "host" ? cpu_source::host : cpu_source::device;
  else if (flag.is({"--falx-cpu-levels=*"}))
    take_levels(value_of(flag));
  else if (flag.is({"--falx-dpcpp"}))
    dpcpp = true;
  else if (flag.is({"--falx-check"}))
    check = true;
  else if (flag.is({"--falx-report"}))
    report = true;
  else if (flag.is({"--falx-mpi"}))
    mpi = true;
  else if (flag.is({"--falx-verbose"}))
    verbose = true;
  else if (!flag.is({"--falx-launch"})) // its value is the compiler that CMake would have run
    throw std::runtime_error("unknown flag '" + flag.name() + "': falx++ --help lists the flags");
  return true;
}

void command_line::take_levels(const std::string& list) {
  cpu_levels.clear();
  std::istringstream levels(list + ',');
  for (std::string level; std::getline(levels, level, ',');) {
    if (level.size() != 2 || level < "v1" || level > "v4")
      throw std::runtime_error("--falx-cpu-levels: '" + level + "' is no x86-64 level: choose from v1, v2, v3 and v4");
    cpu_levels.insert(static_cast<unsigned>(level[1] - '0'));
  }
}

bool command_line::take_dpcpp_flag(const argument& flag) {
  if (flag.is({"--cuda-gpu-arch=*", "--offload-arch=*"})) {
    take_architecture(value_of(flag));
  } else if (flag.is({"--cuda-path=*"})) {
    cuda_path = value_of(flag);
  } else if (flag.is({"-Xcuda-ptxas"})) {
    ptxas_flags.push_back(flag.words[1]);
  } else if (flag.is({"-Xsycl-target-backend*"})) {
    for (const std::string& word : split_words(flag.words[1]))
      if (word.find("arch=sm_") != std::string::npos) take_architecture(word.substr(word.find("sm_")));
  } else if (flag.is({"-fsycl-targets=*"})) {
    std::istringstream targets(value_of(flag));
    for (std::string target; std::getline(targets, target, ',');) {
      if (target.starts_with("nvptx") || target.starts_with("nvidia")) gpu = gpu_request::yes;
      if (target.starts_with("spir") && spirv == gpu_request::no) spirv = gpu_request::if_possible;
      if (target.starts_with("nvidia_gpu_")) take_architecture(target.substr(target.find("gpu_") + 4));
    }
  } else if (flag.is({"--acpp-targets=*"})) {
    if (const std::string list = targets_of_acpp(value_of(flag)); !list.empty()) take_targets(list);
  } else if (flag.is({"--gcc-toolchain=*"})) {
    // Makefiles for DPC++ often name a folder of their author's machine, where clang would then find no header.
    const std::string folder = value_of(flag);
    if (folder.empty() || fs::exists(folder)) return false;
    std::cerr << "falx++: warning: " << flag.name() << " is ignored, since there is no such folder\n";
  } else if (flag.is({"-fsycl", "-fno-sycl"})) {
    says_sycl = flag.is({"-fsycl"});
  } else {
    return means_nothing_here(flag);
  }
  return true;
}

void command_line::take_targets(const std::string& list) {
  gpu = spirv = gpu_request::no;
  std::istringstream targets(list + ',');
  for (std::string target; std::getline(targets, target, ',');) {
    if (target == "spirv") spirv = gpu_request::yes;
    if (target == "cpu" || target == "spirv") continue;
    if (target != "cuda" && !target.starts_with("cuda:"))
      throw std::runtime_error("unknown target '" + target + "' in --falx-targets=" + list +
                               ": give cpu, cpu,cuda or cpu,cuda:sm_90, and add spirv for OpenCL");
    gpu = gpu_request::yes;
    if (target != "cuda") take_architecture(target.substr(5));
  }
}

void command_line::take_architecture(const std::string& name) {
  static constexpr unsigned known[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121};
  std::string choices;
  for (const unsigned number : known) {
    const std::string spelling = "sm_" + std::to_string(number);
    choices += ' ' + spelling;
    if (name != spelling && name != spelling + 'a') continue;
    architectures.insert(number);
    return;
  }
  throw std::runtime_error("unknown GPU architecture '" + name + "': give one of" + choices);
}

} // namespace falx::detail::driver
