// What the user asked falx++ for.
#pragma once

#include "compiler/driver/process.hpp"

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace falx::detail::driver {

/// A flag with its value, or an input file.
struct argument {
  /// Only a cxx_source can get GPU code. C or assembly is foreign_source.
  enum class kind { flag, linker_input, cxx_source, cxx_header, preprocessed_cxx, foreign_source };

  kind role;
  arguments words;
  std::string language = {}; ///< the -x in force for a source
  bool uses_falx = true;     ///< false once a source is known not to

  const std::string& name() const { return words.front(); }
  bool is_source() const { return role != kind::flag && role != kind::linker_input; }
  /// A header is precompiled, and gives the linker nothing.
  bool is_linked() const { return role != kind::flag && role != kind::cxx_header && language != "c-header"; }

  /// Whether name() is one of `patterns`. A pattern that ends with * matches every name that begins with it.
  bool is(std::initializer_list<std::string_view> patterns) const;
};

enum class gpu_request { if_possible, no, yes };

/// The pass that the CPU's kernels come from.
enum class cpu_source { as_needed, host, device };

struct command_line {
  /// Expands @files, and takes out Falx's flags and those of DPC++. Throws if one is not understood.
  explicit command_line(const arguments& words);

  bool has(std::initializer_list<std::string_view> patterns) const { return last(patterns) != nullptr; }

  /// Whether -std names one before C++20.
  bool asks_for_old_standard() const;

  /// The last flag that matches one of `patterns`, or null.
  const argument* last(std::initializer_list<std::string_view> patterns) const;

  std::vector<argument> items; ///< for the compiler, in their order
  std::string output;
  std::string compiler;
  std::string cuda_path;
  std::string ptx_file;
  std::string spirv_folder;
  arguments ptxas_flags;
  gpu_request gpu = gpu_request::if_possible;
  gpu_request spirv = gpu_request::no;
  std::set<unsigned> architectures; ///< 90 for sm_90
  std::set<unsigned> cpu_levels;    ///< 3 for x86-64-v3
  cpu_source cpu_kernels = cpu_source::as_needed;
  bool dpcpp = false;     ///< whether to follow its conventions
  bool says_sycl = false; ///< -fsycl
  bool check = false;
  bool passes = true;
  bool report = false;
  bool mpi = false;
  bool verbose = false;

private:
  bool take_own_flag(const argument& flag);
  bool take_dpcpp_flag(const argument& flag);
  void take_targets(const std::string& list);
  void take_levels(const std::string& list);
  void take_architecture(const std::string& name);
};

/// The arguments of `command`, and the flags that the name of its program stands for.
arguments with_implied_flags(const arguments& command);

/// Splits text into words as GCC does for an @file.
arguments split_words(std::string_view text);

} // namespace falx::detail::driver
