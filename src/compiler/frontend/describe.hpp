// The work at the end of a file: each of these completes constants of runtime/described.hpp, or the description.
#pragma once

#include "compiler/frontend/description.hpp"

#include <clang/Sema/Sema.h>

namespace falx::detail::frontend {

/// Completes described::attributes_of, described::places_of and described::kernel_of.
void describe_kernels(clang::Sema& sema, description& file);

/// Completes described::file_variables.
void describe_variables(clang::ASTContext& context, description& file);

} // namespace falx::detail::frontend
