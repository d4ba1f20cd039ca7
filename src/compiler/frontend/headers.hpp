// The plugin's contact with Falx's headers: it finds their declarations, and completes their constants.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include <string>
#include <vector>

namespace falx::detail::frontend {

/// The declaration with a qualified name such as falx::detail::described::kernel_of, or null.
clang::NamedDecl* find_declaration(clang::ASTContext& context, llvm::StringRef name);

/// The instances that the file uses of a variable template in falx::detail::described, in the order of their making.
std::vector<clang::VarTemplateSpecializationDecl*> instances_of(clang::ASTContext& context, llvm::StringRef name);

/// Whether `declaration` is Falx's own, or the standard library's.
bool is_in_library(const clang::Decl& declaration);

/// The member `name` within a value of the structure `type`.
clang::APValue& field_of(clang::APValue& value, clang::QualType type, llvm::StringRef name);

/// Keeps the width and sign of `integer`.
void set_integer(clang::APValue& integer, std::uint64_t number);

clang::APValue address_of(const clang::ValueDecl& declaration);

/// A pointer to a zero-terminated array of char32_t.
clang::APValue make_list(clang::ASTContext& context, const std::u32string& numbers);

/// Code generation comes to a variable of a header at the end of the file, after the plugin, and then finds `value`.
void replace_value(clang::VarDecl& variable, const clang::APValue& value);

} // namespace falx::detail::frontend
