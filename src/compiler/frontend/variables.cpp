#include "compiler/frontend/describe.hpp"
#include "compiler/frontend/headers.hpp"
#include "compiler/frontend/identity.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Mangle.h>
#include <llvm/ADT/SetVector.h>

namespace falx::detail::frontend {
namespace {

class variable_finder : public clang::DynamicRecursiveASTVisitor {
public:
  explicit variable_finder(const clang::ClassTemplateDecl& wanted) : m_wanted(wanted.getCanonicalDecl()) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    const auto* type =
        llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(variable->getType()->getAsCXXRecordDecl());
    if (type == nullptr || type->getSpecializedTemplate()->getCanonicalDecl() != m_wanted ||
        !variable->hasGlobalStorage() || variable->isTemplated())
      return true;
    const bool is_on_demand =
        variable->isStaticLocal() || clang::isTemplateInstantiation(variable->getTemplateSpecializationKind());
    const bool may_exist = variable->isExternallyVisible() || variable->getDefinition() != nullptr;
    if (variable->isUsed() || (may_exist && !is_on_demand)) found.insert(variable->getMostRecentDecl());
    return true;
  }

  llvm::SetVector<clang::VarDecl*> found;

private:
  const clang::ClassTemplateDecl* m_wanted;
};

/// Makes described::file_variables, which has one empty entry, a list of `variables`.
void list_for_libfalx(clang::VarDecl& list, llvm::ArrayRef<clang::VarDecl*> variables) {
  clang::ASTContext& context = list.getASTContext();
  const clang::QualType entry_type = context.getAsArrayType(list.getType())->getElementType();
  const clang::APValue& empty = *list.evaluateValue();
  const auto size = static_cast<unsigned>(variables.size());
  clang::APValue entries(clang::APValue::UninitArray(), size, size);
  for (unsigned i = 0; i < size; ++i)
    entries.getArrayInitializedElt(i) =
        empty.hasArrayFiller() ? empty.getArrayFiller() : empty.getArrayInitializedElt(0);

  for (const auto [i, variable] : llvm::enumerate(variables)) {
    // Only device code may use it, or nothing: then the program need not define it.
    if (!variable->isUsed() && variable->getDefinition() == nullptr)
      variable->addAttr(clang::WeakAttr::CreateImplicit(context));
    const auto* type = llvm::cast<clang::ClassTemplateSpecializationDecl>(variable->getType()->getAsCXXRecordDecl());
    const std::optional<clang::CharUnits> bytes =
        context.getTypeSizeInCharsIfKnown(type->getTemplateArgs()[0].getAsType());
    clang::APValue& entry = entries.getArrayInitializedElt(static_cast<unsigned>(i));
    field_of(entry, entry_type, "object") = address_of(*variable);
    set_integer(field_of(entry, entry_type, "bytes"), bytes ? static_cast<std::uint64_t>(bytes->getQuantity()) : 0);
  }
  list.setType(
      context.getConstantArrayType(entry_type, llvm::APInt(64, size), nullptr, clang::ArraySizeModifier::Normal, 0));
  replace_value(list, entries);
}

} // namespace

void describe_variables(clang::ASTContext& context, description& file) {
  const auto* wanted = llvm::dyn_cast_or_null<clang::ClassTemplateDecl>(
      find_declaration(context, "sycl::ext::oneapi::experimental::device_global"));
  if (wanted == nullptr || wanted->specializations().empty()) return; // which spares most files the search
  variable_finder finder(*wanted);
  finder.TraverseAST(context);
  if (finder.found.empty()) return;

  clang::ASTNameGenerator names(context);
  for (const clang::VarDecl* variable : finder.found)
    file.variables.push_back({identity_of(*variable), names.getName(variable)});
  if (auto* list =
          llvm::cast_or_null<clang::VarDecl>(find_declaration(context, "falx::detail::described::file_variables")))
    list_for_libfalx(*list, finder.found.getArrayRef());
}

} // namespace falx::detail::frontend
