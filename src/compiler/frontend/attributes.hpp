// Teaches clang SYCL's attributes, and reads them from a kernel's function.
#pragma once

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include <cstdint>
#include <vector>

namespace falx::detail::frontend {

struct kernel_attribute {
  llvm::StringRef field; ///< of falx::detail::kernel_attributes
  std::vector<std::uint64_t> values;
};

/// Must be called before the file is parsed.
void watch_for_attributes(clang::Preprocessor& preprocessor);

/// Reports an attribute whose arguments are wrong, and leaves it out.
std::vector<kernel_attribute> read_attributes(clang::Sema& sema, clang::FunctionDecl& function);

/// What reqd_sub_group_size says, or 0. It leaves the report of wrong arguments to read_attributes.
std::uint64_t read_sub_group_size(clang::Sema& sema, clang::FunctionDecl& function);

} // namespace falx::detail::frontend
