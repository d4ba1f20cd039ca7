// Warns of a kernel that holds something which is not device copyable.
#include "compiler/frontend/describe.hpp"
#include "compiler/frontend/headers.hpp"
#include "compiler/frontend/identity.hpp"

#include <clang/Sema/Lookup.h>

#include <set>

namespace falx::detail::frontend {
namespace {

class copyable_check {
public:
  copyable_check(clang::Sema& sema, clang::ClassTemplateDecl& trait) : m_sema(sema), m_trait(trait) {}

  /// The type within `type` that is not device copyable, or null.
  clang::QualType find_culprit(clang::QualType type) const {
    type = m_sema.Context.getBaseElementType(type).getUnqualifiedType();
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition() ||
        (record->hasTrivialCopyConstructor() && record->hasTrivialDestructor()) || is_declared_copyable(type))
      return {};
    if (has_own_copy_or_end(*record)) return type;
    for (const clang::CXXBaseSpecifier& base : record->bases())
      if (const clang::QualType found = find_culprit(base.getType()); !found.isNull())
        return is_foreign(*record) ? type : found;
    for (const clang::FieldDecl* field : record->fields())
      if (const clang::QualType found = find_culprit(field->getType()); !found.isNull())
        return is_foreign(*record) ? type : found;
    return {};
  }

private:
  /// The parts of such a type mean nothing to its user.
  static bool is_foreign(const clang::CXXRecordDecl& record) { return !record.isLambda() && is_in_library(record); }

  static bool has_own_copy_or_end(const clang::CXXRecordDecl& record) {
    return llvm::any_of(record.methods(), [](const clang::CXXMethodDecl* method) {
      const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(method);
      return method->isUserProvided() && (llvm::isa<clang::CXXDestructorDecl>(method) ||
                                          (constructor != nullptr && constructor->isCopyConstructor()));
    });
  }

  bool is_declared_copyable(clang::QualType type) const {
    clang::ASTContext& context = m_sema.Context;
    const clang::SourceLocation where = m_trait.getLocation();
    clang::TemplateArgumentListInfo arguments(where, where);
    arguments.addArgument({clang::TemplateArgument(type), context.getTrivialTypeSourceInfo(type, where)});
    const clang::QualType instance = m_sema.CheckTemplateIdType(
        clang::ElaboratedTypeKeyword::None, clang::TemplateName(&m_trait), where, arguments, nullptr, false);
    if (instance.isNull() || !m_sema.isCompleteType(where, instance)) return true;
    clang::LookupResult found(m_sema, &context.Idents.get("value"), where, clang::Sema::LookupOrdinaryName);
    m_sema.LookupQualifiedName(found, instance->getAsCXXRecordDecl());
    auto* value = found.getAsSingle<clang::VarDecl>();
    if (value == nullptr) return true;
    m_sema.MarkVariableReferenced(where, value); // which instantiates its initialiser
    bool answer = true;
    if (const clang::Expr* initialiser = value->getAnyInitializer())
      initialiser->EvaluateAsBooleanCondition(answer, context);
    return answer;
  }

  clang::Sema& m_sema;
  clang::ClassTemplateDecl& m_trait;
};

} // namespace

// It is no diagnostic of clang's, which -Werror would make an error: on the CPU such a kernel works.
void warn_of_uncopyable_kernels(clang::Sema& sema) {
  clang::ASTContext& context = sema.Context;
  auto* trait = llvm::dyn_cast_or_null<clang::ClassTemplateDecl>(find_declaration(context, "sycl::is_device_copyable"));
  if (trait == nullptr || sema.getDiagnostics().getIgnoreAllWarnings()) return;
  std::set<std::string> said;
  for (const clang::VarTemplateSpecializationDecl* variable : instances_of(context, "attributes_of")) {
    const clang::TemplateArgumentList& call = llvm::cast<clang::ClassTemplateSpecializationDecl>(
                                                  variable->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl())
                                                  ->getTemplateArgs();
    const clang::QualType culprit = copyable_check(sema, *trait).find_culprit(call[2].getAsType());
    if (culprit.isNull()) continue;
    const std::string text = warning_about(describe_name(call[0].getAsType(), context)) + " holds a '" +
                             culprit.getAsString(context.getPrintingPolicy()) +
                             "', which is not device copyable, and a GPU gets its bytes alone. Capture a pointer or an "
                             "accessor, or specialise sycl::is_device_copyable";
    if (said.insert(text).second) llvm::errs() << text << '\n';
  }
}

} // namespace falx::detail::frontend
