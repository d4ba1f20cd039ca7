#include "compiler/frontend/headers.hpp"

#include <clang/AST/Expr.h>
#include <llvm/ADT/StringExtras.h>

namespace falx::detail::frontend {

clang::NamedDecl* find_declaration(clang::ASTContext& context, llvm::StringRef name) {
  clang::DeclContext* scope = context.getTranslationUnitDecl();
  clang::NamedDecl* found = nullptr;
  for (const llvm::StringRef part : llvm::split(name, "::")) {
    if (scope == nullptr) return nullptr;
    const clang::DeclContextLookupResult candidates = scope->lookup(&context.Idents.get(part));
    if (candidates.empty()) return nullptr;
    found = candidates.front();
    scope = llvm::dyn_cast<clang::NamespaceDecl>(found);
  }
  return found;
}

std::vector<clang::VarTemplateSpecializationDecl*> instances_of(clang::ASTContext& context, llvm::StringRef name) {
  std::vector<clang::VarTemplateSpecializationDecl*> instances;
  const auto* pattern = llvm::dyn_cast_or_null<clang::VarTemplateDecl>(
      find_declaration(context, ("falx::detail::described::" + name).str()));
  if (pattern == nullptr) return instances;
  for (clang::VarTemplateSpecializationDecl* each : pattern->specializations())
    if (auto* defined = llvm::cast_or_null<clang::VarTemplateSpecializationDecl>(each->getDefinition());
        defined != nullptr && defined->hasInit() && !defined->isExplicitSpecialization())
      instances.push_back(defined);
  return instances;
}

bool is_in_library(const clang::Decl& declaration) {
  const clang::NamespaceDecl* outermost = nullptr;
  for (const clang::DeclContext* scope = declaration.getDeclContext(); scope != nullptr; scope = scope->getParent())
    if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope)) outermost = space;
  return outermost != nullptr && llvm::is_contained({"falx", "sycl", "std"}, outermost->getName());
}

clang::APValue& field_of(clang::APValue& value, clang::QualType type, llvm::StringRef name) {
  for (const clang::FieldDecl* field : type->getAsRecordDecl()->fields())
    if (field->getName() == name) return value.getStructField(field->getFieldIndex());
  llvm::report_fatal_error("Falx's headers and its front-end plugin are of different versions: no member " + name);
}

void set_integer(clang::APValue& integer, std::uint64_t number) { integer.getInt() = number; }

clang::APValue address_of(const clang::ValueDecl& declaration) {
  return {&declaration, clang::CharUnits::Zero(), clang::APValue::NoLValuePath()};
}

clang::APValue make_list(clang::ASTContext& context, const std::u32string& numbers) {
  const llvm::StringRef bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(char32_t));
  const clang::StringLiteral* literal = clang::StringLiteral::Create(
      context, bytes, clang::StringLiteralKind::UTF32, false,
      context.getStringLiteralArrayType(context.Char32Ty, static_cast<unsigned>(numbers.size())),
      {clang::SourceLocation()});
  return {literal, clang::CharUnits::Zero(), {clang::APValue::LValuePathEntry::ArrayIndex(0)}, false};
}

void replace_value(clang::VarDecl& variable, const clang::APValue& value) {
  clang::ASTContext& context = variable.getASTContext();
  auto* stand_in = new (context) clang::ImplicitValueInitExpr(variable.getType());
  variable.setInit(clang::ConstantExpr::Create(context, stand_in, value));
}

} // namespace falx::detail::frontend
