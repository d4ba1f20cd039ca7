#include "compiler/frontend/substitution.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Sema/Template.h>

namespace falx::detail::frontend {
namespace {

/// The arguments of every template around `function`, however many generic lambdas lie between.
clang::MultiLevelTemplateArgumentList arguments_around(clang::FunctionDecl& function) {
  clang::MultiLevelTemplateArgumentList levels;
  const auto add_instance = [&](auto* instance) {
    if (instance != nullptr && !instance->isExplicitSpecialization())
      levels.addOuterTemplateArguments(instance, instance->getTemplateInstantiationArgs().asArray(), true);
  };
  for (clang::DeclContext* scope = &function; scope != nullptr; scope = scope->getParent()) {
    if (auto* outer = llvm::dyn_cast<clang::FunctionDecl>(scope);
        outer != nullptr && outer->getTemplateSpecializationArgs() != nullptr && outer->isTemplateInstantiation())
      levels.addOuterTemplateArguments(outer, outer->getTemplateSpecializationArgs()->asArray(), true);
    add_instance(llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(scope));
    if (auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(scope); record != nullptr && record->isLambda())
      add_instance(llvm::dyn_cast_or_null<clang::VarTemplateSpecializationDecl>(record->getLambdaContextDecl()));
  }
  return levels;
}

/// Tells a scope which instance each local name of an expression has. Clang forgot that when it had made the function.
class local_names : public clang::DynamicRecursiveASTVisitor {
public:
  local_names(clang::FunctionDecl& function, clang::LocalInstantiationScope& scope)
      : m_function(function), m_scope(scope) {}

  bool VisitDeclRefExpr(clang::DeclRefExpr* name) override { return connect(*name->getDecl()); }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc name) override { return connect(*name.getDecl()); }
  bool VisitTagTypeLoc(clang::TagTypeLoc name) override { return connect(*name.getDecl()); }

private:
  bool connect(const clang::NamedDecl& pattern) {
    const clang::DeclContext* home = pattern.getDeclContext();
    if (pattern.isTemplateParameter() || !home->isFunctionOrMethod() || !home->isDependentContext() ||
        !m_connected.insert(&pattern).second)
      return true;
    clang::Decl* instance = find_instance(pattern);
    if (auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(instance)) instance = as_global(*variable);
    if (instance != nullptr) m_scope.InstantiatedLocal(&pattern, instance);
    return instance != nullptr;
  }

  clang::Decl* find_instance(const clang::NamedDecl& pattern) const {
    const auto matches = [&](const clang::Decl* each) {
      return each->getLocation() == pattern.getLocation() && each->getKind() == pattern.getKind();
    };
    for (clang::DeclContext* scope = &m_function; scope != nullptr; scope = scope->getParent()) {
      auto* outer = llvm::dyn_cast<clang::FunctionDecl>(scope);
      if (outer == nullptr) continue;
      if (const auto found = llvm::find_if(outer->decls(), matches); found != outer->decls_end()) return *found;
      if (auto* const* found = llvm::find_if(outer->parameters(), matches); found != outer->param_end()) return *found;
    }
    return nullptr;
  }

  /// Clang would try to capture a local variable, in a lambda that it has long finished.
  static clang::VarDecl* as_global(clang::VarDecl& local) {
    clang::ASTContext& context = local.getASTContext();
    auto* global =
        clang::VarDecl::Create(context, context.getTranslationUnitDecl(), local.getBeginLoc(), local.getLocation(),
                               local.getIdentifier(), local.getType(), local.getTypeSourceInfo(), clang::SC_Static);
    global->setConstexpr(local.isConstexpr());
    if (!llvm::isa<clang::ParmVarDecl>(local) && local.hasInit()) {
      global->setInit(local.getInit());
      llvm::SmallVector<clang::PartialDiagnosticAt> notes;
      global->checkForConstantInitialization(notes);
    }
    return global;
  }

  clang::FunctionDecl& m_function;
  clang::LocalInstantiationScope& m_scope;
  llvm::SmallPtrSet<const clang::Decl*, 4> m_connected;
};

clang::Expr* substitute(clang::Sema& sema, clang::FunctionDecl& function, clang::Expr& expression) {
  const clang::Sema::InstantiatingTemplate instantiating(sema, expression.getExprLoc(), &function);
  const clang::Sema::ContextRAII within(sema, &function);
  const clang::EnterExpressionEvaluationContext constant(sema,
                                                         clang::Sema::ExpressionEvaluationContext::ConstantEvaluated);
  clang::LocalInstantiationScope scope(sema);
  if (!local_names(function, scope).TraverseStmt(&expression)) return nullptr;
  const clang::ExprResult result =
      sema.ActOnConstantExpression(sema.SubstExpr(&expression, arguments_around(function)));
  return result.isUsable() ? result.get() : nullptr;
}

} // namespace

std::optional<clang::APValue> evaluate_in(clang::Sema& sema, clang::FunctionDecl& function, clang::Expr& expression) {
  const clang::Expr* concrete = expression.isValueDependent() ? substitute(sema, function, expression) : &expression;
  clang::Expr::EvalResult result;
  if (concrete == nullptr || concrete->isValueDependent() || !concrete->EvaluateAsConstantExpr(result, sema.Context))
    return {};
  return result.Val;
}

} // namespace falx::detail::frontend
