// Each of these completes constants of runtime/described.hpp, or the description.
#pragma once

#include "compiler/frontend/description.hpp"

#include <clang/Sema/Sema.h>

namespace falx::detail::frontend {

/// Completes `instance` if it is one of described::writes_itself or described::stated_sub_group_size. The code that
/// has asked goes on afterwards; the other functions run at the end of the file.
void answer_trait(clang::Sema& sema, clang::ClassTemplateSpecializationDecl& instance);

/// Completes described::attributes_of, described::places_of and described::kernel_of.
void describe_kernels(clang::Sema& sema, description& file);

/// For the host pass of a file that has device code too.
void warn_of_uncopyable_kernels(clang::Sema& sema);

/// Completes described::file_variables.
void describe_variables(clang::ASTContext& context, description& file);

} // namespace falx::detail::frontend
