// Names that mean the same in every pass over a file.
//
// Mangled names do not: they number the lambdas and local classes of a function, so one that a single pass sees shifts
// the rest. Here these go by their positions in the source.
#pragma once

#include "compiler/frontend/description.hpp"

#include <clang/AST/Decl.h>

#include <string>

namespace falx::detail::frontend {

std::string identity_of(clang::QualType type, const clang::ASTContext& context);
std::string identity_of(const clang::NamedDecl& declaration);

/// With the members that depend on the name alone.
kernel_description describe_name(clang::QualType name, const clang::ASTContext& context);

/// file:line:column. Code from a macro's body stands where the macro is used.
std::string position_of(const clang::Decl& declaration);

} // namespace falx::detail::frontend
