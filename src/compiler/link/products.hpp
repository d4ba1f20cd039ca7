// What the steps of the device link hand to each other, as JSON. Binary data is in base 64.
#pragma once

#include "compiler/frontend/description.hpp"

#include <falx/core/device_code.hpp>

namespace falx::detail::device_link {

using frontend::description;
using frontend::fromJSON;
using frontend::toJSON;

/// What the user has asked for.
struct target_options {
  std::uint64_t format_number = 0;
  std::uint64_t architecture = 0;
  std::uint64_t isa_version = 0; ///< 78 for PTX 7.8
  bool assembles = false;
  std::vector<std::string> assembler_flags;

  image_format format() const { return static_cast<image_format>(format_number); }
};

/// See falx::detail::word_range.
struct word_facts {
  std::uint64_t place = 0;
  std::uint64_t least = 0;
  std::uint64_t most = 0;
};

/// See falx::detail::kernel_version.
struct version_facts {
  std::string original;
  std::string symbol;
  std::vector<word_facts> words;
  std::vector<std::uint64_t> written_pointers;
  std::vector<std::uint64_t> read_pointers;
  std::uint64_t merged_groups = 1;
  bool is_narrow = false;
  bool is_roomy = false;
};

/// What the link learns from a kernel's code: see falx::detail::kernel_entry.
struct kernel_facts {
  std::string symbol;
  std::string refusal;
  std::uint64_t fixed_local_bytes = 0;
  std::uint64_t call_stack_bytes = 0;
  std::uint64_t aspects = 0;
  std::string code;
  bool can_fail = false;
  bool has_flat_groups = false;
  std::vector<version_facts> versions;
};

/// Ends the refusal of a kernel that lacks nothing but another file's functions.
inline constexpr const char* unlinked_remedy = "Link both files into one program or library with falx++";

struct image {
  std::string code;
  std::string machine_code;
  std::vector<kernel_facts> kernels;
  std::vector<std::string> variables;
  std::vector<std::string> imports; ///< the SYCL_EXTERNAL functions that it lacks
};

/// All that comes of one device pass.
struct device_part {
  target_options options;
  description described;
  image kernels;
  image exports;
  std::vector<std::string> exported;
  std::string bitcode; ///< not optimised; empty unless the file imports or exports
};

struct source_file {
  std::string id; ///< differs from that of any other file of the program
  description host;
  std::vector<device_part> parts;
};

void fields_of(target_options& it, auto visit) {
  visit("architecture", it.architecture), visit("isa_version", it.isa_version), visit("assembles", it.assembles);
  visit("assembler_flags", it.assembler_flags), visit("format", it.format_number);
}
void fields_of(word_facts& it, auto visit) {
  visit("place", it.place), visit("least", it.least), visit("most", it.most);
}
void fields_of(version_facts& it, auto visit) {
  visit("original", it.original), visit("symbol", it.symbol), visit("words", it.words);
  visit("written_pointers", it.written_pointers), visit("read_pointers", it.read_pointers);
  visit("merged_groups", it.merged_groups), visit("is_narrow", it.is_narrow), visit("is_roomy", it.is_roomy);
}
void fields_of(kernel_facts& it, auto visit) {
  visit("symbol", it.symbol), visit("refusal", it.refusal), visit("fixed_local_bytes", it.fixed_local_bytes);
  visit("call_stack_bytes", it.call_stack_bytes), visit("aspects", it.aspects), visit("can_fail", it.can_fail);
  visit("code", it.code), visit("has_flat_groups", it.has_flat_groups), visit("versions", it.versions);
}
void fields_of(image& it, auto visit) {
  visit("code", it.code), visit("machine_code", it.machine_code), visit("kernels", it.kernels);
  visit("variables", it.variables), visit("imports", it.imports);
}
void fields_of(device_part& it, auto visit) {
  visit("options", it.options), visit("described", it.described), visit("kernels", it.kernels);
  visit("exports", it.exports), visit("exported", it.exported), visit("bitcode", it.bitcode);
}
void fields_of(source_file& it, auto visit) { visit("id", it.id), visit("host", it.host), visit("parts", it.parts); }

/// The symbol of a device_global in the images of one file.
inline std::string variable_symbol(const std::string& file_id, const frontend::variable_description& variable) {
  return "__falx_global_" + file_id + "_" + variable.identity;
}

} // namespace falx::detail::device_link
