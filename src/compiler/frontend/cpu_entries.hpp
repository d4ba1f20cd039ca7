// The CPU's device pass, for a file that asks for __SYCL_DEVICE_ONLY__.
//
// That pass is the host's with the macro defined, and ends in bitcode. The host pass then takes from the bitcode each
// function of falx::detail::cpu::entry with all that it calls, in the place of its own.
#pragma once

#include "compiler/frontend/pairing.hpp"

#include <clang/Frontend/CompilerInstance.h>

namespace falx::detail::frontend {

/// The array of a pass's entries, in the order of their description.
inline constexpr const char* entries_symbol = "__falx_cpu_entries";

/// Ends the compiler, and leaves the file `marker`, as soon as the source is seen to name __SYCL_DEVICE_ONLY__.
void stop_if_asked(clang::Preprocessor& preprocessor, std::string marker);

/// Describes the entries as kernels, and defines their array.
description describe_cpu_entries(clang::CompilerInstance& compiler);

struct entry_replacement {
  std::size_t host_index;
  std::size_t device_index;
  std::vector<object_move> moves;
  std::uint64_t object_bytes;
};

/// What the front end leaves for the LLVM pass in cpu_merge.cpp, which runs later in the same process.
struct merge_plan {
  std::string bitcode_file;
  std::vector<entry_replacement> replacements;
};
merge_plan& planned_merge();

/// Warns of each entry that must stay the host's, unless `is_quiet`.
std::vector<entry_replacement> match_entries(const description& host, const description& device, bool is_quiet);

} // namespace falx::detail::frontend
