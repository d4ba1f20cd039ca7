#include "compiler/frontend/local_arrays.hpp"

#include "compiler/frontend/headers.hpp"
#include "compiler/frontend/layout.hpp"

#include <clang/AST/ExprCXX.h>

#include <numeric>
#include <optional>

namespace falx::detail::frontend {
namespace {

/// Calls `visit(record, offset)` for `type` and each object of class type within it, but for the elements of arrays.
void for_each_record(clang::QualType type, std::uint64_t start, const auto& visit) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->isInvalidDecl()) return;
  visit(*record, start);
  for (const member& each : members_of(*record))
    if (each.count == 1) for_each_record(each.element, start + each.offset, visit);
}

/// The type of the elements, or none if `variable` is no local accessor.
clang::QualType local_element(const clang::VarDecl& variable) {
  const auto* record =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(variable.getType()->getAsCXXRecordDecl());
  if (record == nullptr || !record->hasDefinition() || !is_in_library(*record) ||
      !record->getName().ends_with("accessor"))
    return {};
  bool is_local = false;
  for_each_record(variable.getType(), 0, [&](const clang::CXXRecordDecl& part, std::uint64_t) {
    is_local |= part.getName() == "local_origin";
  });
  return is_local ? record->getTemplateArgs()[0].getAsType() : clang::QualType();
}

void append_numbers(const clang::APValue& value, std::vector<std::uint64_t>& numbers) {
  if (value.isInt()) numbers.push_back(value.getInt().getZExtValue());
  for (unsigned i = 0; value.isArray() && i < value.getArrayInitializedElts(); ++i)
    append_numbers(value.getArrayInitializedElt(i), numbers);
  for (unsigned i = 0; value.isStruct() && i < value.getStructNumBases(); ++i)
    append_numbers(value.getStructBase(i), numbers);
  for (unsigned i = 0; value.isStruct() && i < value.getStructNumFields(); ++i)
    append_numbers(value.getStructField(i), numbers);
}

/// Empty unless the accessor is made from a range of constants, or has no dimensions.
std::vector<std::uint64_t> constant_extent(const clang::CXXConstructExpr& making, const clang::ASTContext& context) {
  if (making.getArg(0)->getType()->getAsCXXRecordDecl()->getName() == "handler") return {1};
  std::vector<std::uint64_t> extent;
  if (clang::Expr::EvalResult range;
      !making.getArg(0)->isValueDependent() && making.getArg(0)->EvaluateAsRValue(range, context))
    append_numbers(range.Val, extent);
  return extent;
}

/// Null for a copy, a parameter, or the result of a function.
const clang::CXXConstructExpr* reservation_of(const clang::VarDecl& variable) {
  const auto* making = variable.hasInit() && !llvm::isa<clang::ParmVarDecl>(variable)
                           ? llvm::dyn_cast<clang::CXXConstructExpr>(
                                 variable.getInit()->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit())
                           : nullptr;
  const clang::CXXRecordDecl* first =
      making != nullptr && making->getNumArgs() != 0 ? making->getArg(0)->getType()->getAsCXXRecordDecl() : nullptr;
  return first != nullptr && llvm::is_contained({"range", "handler"}, first->getName()) ? making : nullptr;
}

void predict_captures(const clang::CXXRecordDecl& closure, std::uint64_t start, std::vector<likely_word>& words) {
  const clang::ASTContext& context = closure.getASTContext();
  llvm::DenseMap<const clang::Decl*, std::uint64_t> places;
  for (const auto [capture, field] : llvm::zip(closure.captures(), closure.fields()))
    if (capture.capturesVariable() && !field->getType()->isReferenceType())
      places[capture.getCapturedVar()] = start + (context.getFieldOffset(field) / context.getCharWidth());

  // As the handler does, each array follows the one before it. One that this lambda lacks may be in another branch.
  std::optional<std::uint64_t> used = 0;
  for (const clang::Decl* declaration : closure.getDeclContext()->decls()) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    const clang::QualType element = variable != nullptr ? local_element(*variable) : clang::QualType();
    if (element.isNull()) continue;
    const clang::CXXConstructExpr* making = reservation_of(*variable);
    if (making == nullptr || !places.contains(variable) || element->isIncompleteType()) {
      used.reset();
      continue;
    }
    const std::vector<std::uint64_t> extent = constant_extent(*making, context);
    const clang::TypeInfoChars info = context.getTypeInfoInChars(element);
    if (used) used = llvm::alignTo(*used, std::max<std::uint64_t>(info.Align.getAsAlign().value(), 16));
    for_each_record(variable->getType(), places[variable], [&](const clang::CXXRecordDecl& part, std::uint64_t at) {
      if (part.getName() == "local_origin" && used) words.push_back({at, *used});
      if (part.getName() != "range") return;
      for (const auto [dimension, length] : llvm::enumerate(extent))
        words.insert(words.end(),
                     {{at + (8 * dimension), llvm::Lo_32(length)}, {at + (8 * dimension) + 4, llvm::Hi_32(length)}});
    });
    if (extent.empty()) used.reset();
    if (used)
      *used += std::accumulate(extent.begin(), extent.end(), static_cast<std::uint64_t>(info.Width.getQuantity()),
                               std::multiplies());
  }
}

} // namespace

std::vector<likely_word> predict_local_arrays(clang::QualType object) {
  std::vector<likely_word> words;
  for_each_record(object, 0, [&](const clang::CXXRecordDecl& part, std::uint64_t start) {
    if (part.isLambda()) predict_captures(part, start, words);
  });
  return words;
}

} // namespace falx::detail::frontend
