// The clang plugin that falx++ loads into every pass. It gives clang SYCL's attributes, and tells the headers what C++
// cannot ask (runtime/described.hpp). Its arguments name files:
//
//   describe=FILE                         for the description of the GPU's kernels
//   stop-if-asked=FILE                    see cpu_entries.hpp, as for the rest
//   describe-cpu=FILE                     in the CPU's device pass
//   cpu-description=FILE, cpu-code=FILE   what that pass has made, for the host pass
#include "compiler/frontend/attributes.hpp"
#include "compiler/frontend/cpu_entries.hpp"
#include "compiler/frontend/describe.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <llvm/Support/MemoryBuffer.h>

namespace falx::detail::frontend {
namespace {

using file_names = llvm::StringMap<std::string>;

void write_description(description file, const std::string& name) {
  const auto write = [&](llvm::raw_ostream& out) {
    out << toJSON(std::move(file));
    return llvm::Error::success();
  };
  llvm::ExitOnError("falx++: error: ")(llvm::writeToOutput(name, write));
}

description read_description(const std::string& name) {
  const llvm::ExitOnError checked("falx++: error: ");
  return checked(
      llvm::json::parse<description>(checked(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(name)))->getBuffer()));
}

/// It runs before code generation, at each step.
class describer : public clang::ASTConsumer {
public:
  describer(clang::CompilerInstance& compiler, file_names files) : m_compiler(compiler), m_files(std::move(files)) {}

  void HandleTagDeclDefinition(clang::TagDecl* definition) override {
    if (auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(definition))
      answer_trait(m_compiler.getSema(), *instance);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    // The file that includes a precompiled header describes that too.
    if (m_compiler.getDiagnostics().hasErrorOccurred() || m_compiler.getSema().TUKind == clang::TU_Prefix) return;
    description file;
    describe_kernels(m_compiler.getSema(), file);
    if (m_files.contains("describe")) {
      if (!context.getLangOpts().SYCLIsDevice) warn_of_uncopyable_kernels(m_compiler.getSema());
      describe_variables(context, file);
      write_description(std::move(file), m_files["describe"]);
    }
    if (m_files.contains("describe-cpu")) write_description(describe_cpu_entries(m_compiler), m_files["describe-cpu"]);
    if (m_files.contains("cpu-code"))
      planned_merge() = {m_files["cpu-code"],
                         match_entries(describe_cpu_entries(m_compiler), read_description(m_files["cpu-description"]),
                                       m_compiler.getDiagnostics().getIgnoreAllWarnings())};
  }

private:
  clang::CompilerInstance& m_compiler;
  file_names m_files;
};

class action : public clang::PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>& arguments) override {
    for (const llvm::StringRef each : arguments) m_files[each.split('=').first] = each.split('=').second.str();
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    watch_for_attributes(compiler.getPreprocessor());
    if (m_files.contains("stop-if-asked")) stop_if_asked(compiler.getPreprocessor(), m_files["stop-if-asked"]);
    return std::make_unique<describer>(compiler, m_files);
  }

  file_names m_files;
};

const clang::FrontendPluginRegistry::Add<action> registration("falx", "describes SYCL kernels");

} // namespace
} // namespace falx::detail::frontend
