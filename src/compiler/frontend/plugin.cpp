// The clang plugin that falx++ loads into every pass. It gives clang SYCL's attributes, tells the headers what C++
// cannot ask (runtime/described.hpp), and writes the pass's description to the file that its one argument names.
#include "compiler/frontend/attributes.hpp"
#include "compiler/frontend/describe.hpp"
#include "compiler/frontend/headers.hpp"
#include "compiler/frontend/layout.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace falx::detail::frontend {
namespace {

/// It runs before code generation, at each step.
class describer : public clang::ASTConsumer {
public:
  describer(clang::CompilerInstance& compiler, std::string output)
      : m_compiler(compiler), m_output(std::move(output)) {}

  /// Answers described::writes_itself, before the code that asked goes on.
  void HandleTagDeclDefinition(clang::TagDecl* definition) override {
    auto* trait = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(definition);
    if (trait == nullptr || trait->getName() != "writes_itself" || !is_in_library(*trait) ||
        !may_write_itself(trait->getTemplateArgs()[0].getAsType()))
      return;
    clang::ASTContext& context = trait->getASTContext();
    auto* answer = llvm::cast<clang::EnumConstantDecl>(trait->lookup(&context.Idents.get("value")).front());
    llvm::APSInt yes = answer->getInitVal();
    answer->setInitVal(context, ++yes);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    // The file that includes a precompiled header describes that too.
    if (m_compiler.getDiagnostics().hasErrorOccurred() || m_compiler.getSema().TUKind == clang::TU_Prefix) return;
    description file;
    describe_kernels(m_compiler.getSema(), file);
    if (m_output.empty()) return;
    describe_variables(context, file);
    const auto write = [&](llvm::raw_ostream& out) {
      out << toJSON(std::move(file));
      return llvm::Error::success();
    };
    if (llvm::Error error = llvm::writeToOutput(m_output, write)) llvm::reportFatalUsageError(std::move(error));
  }

private:
  clang::CompilerInstance& m_compiler;
  std::string m_output;
};

class action : public clang::PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>& arguments) override {
    if (!arguments.empty()) m_output = arguments.front();
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    watch_for_attributes(compiler.getPreprocessor());
    return std::make_unique<describer>(compiler, m_output);
  }

  std::string m_output;
};

const clang::FrontendPluginRegistry::Add<action> registration("falx", "describes SYCL kernels");

} // namespace
} // namespace falx::detail::frontend
