#include "compiler/frontend/cpu_entries.hpp"

#include "compiler/frontend/headers.hpp"
#include "compiler/frontend/identity.hpp"
#include "compiler/frontend/layout.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Signals.h>

#include <fstream>
#include <set>

namespace falx::detail::frontend {
namespace {

/// The lexer enters a name in its table when it first meets it, and meets none in the code that it skips.
class macro_watcher : public clang::PPCallbacks {
public:
  macro_watcher(clang::IdentifierTable& names, std::string marker) : m_names(names), m_marker(std::move(marker)) {}

  void Endif(clang::SourceLocation, clang::SourceLocation) override {
    if (m_names.find(macro) != m_names.end()) stop();
  }

  void EndOfMainFile() override {
    clang::IdentifierInfoLookup* precompiled = m_names.getExternalIdentifierLookup();
    if (m_names.find(macro) != m_names.end() || (precompiled != nullptr && precompiled->get(macro) != nullptr)) stop();
  }

private:
  static constexpr llvm::StringLiteral macro = "__SYCL_DEVICE_ONLY__";

  [[noreturn]] void stop() const {
    std::ofstream(m_marker).close();
    llvm::sys::RunInterruptHandlers(); // which remove the unfinished outputs
    std::_Exit(0);
  }

  clang::IdentifierTable& m_names;
  std::string m_marker;
};

std::vector<clang::FunctionDecl*> find_entries(clang::ASTContext& context) {
  std::vector<clang::FunctionDecl*> entries;
  const auto* space = llvm::cast_or_null<clang::NamespaceDecl>(find_declaration(context, "falx::detail::cpu::entry"));
  if (space == nullptr) return entries;
  for (const clang::NamespaceDecl* part : space->redecls())
    for (const clang::Decl* declaration : part->decls())
      if (const auto* pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration))
        llvm::copy_if(pattern->specializations(), std::back_inserter(entries),
                      [](const clang::FunctionDecl* each) { return each->hasBody(); });
  return entries;
}

void define_array(clang::CompilerInstance& compiler, llvm::ArrayRef<clang::FunctionDecl*> entries) {
  clang::ASTContext& context = compiler.getASTContext();
  const auto size = static_cast<unsigned>(entries.size());
  clang::APValue addresses(clang::APValue::UninitArray(), size, size);
  for (unsigned i = 0; i < size; ++i) addresses.getArrayInitializedElt(i) = address_of(*entries[i]);
  const clang::QualType type = context.getConstantArrayType(context.VoidPtrTy, llvm::APInt(64, size), nullptr,
                                                            clang::ArraySizeModifier::Normal, 0);
  auto* array = clang::VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                       &context.Idents.get(entries_symbol), type, nullptr, clang::SC_None);
  replace_value(*array, addresses);
  compiler.getASTConsumer().HandleTopLevelDecl(clang::DeclGroupRef(array));
}

} // namespace

void stop_if_asked(clang::Preprocessor& preprocessor, std::string marker) {
  preprocessor.addPPCallbacks(std::make_unique<macro_watcher>(preprocessor.getIdentifierTable(), std::move(marker)));
}

description describe_cpu_entries(clang::CompilerInstance& compiler) {
  clang::ASTContext& context = compiler.getASTContext();
  const std::vector<clang::FunctionDecl*> entries = find_entries(context);
  description file;
  type_table types(context, file.types);
  for (const clang::FunctionDecl* entry : entries) {
    const clang::TemplateArgumentList& arguments = *entry->getTemplateSpecializationArgs();
    kernel_description& kernel = file.kernels.emplace_back(describe_name(arguments[0].getAsType(), context));
    kernel.identity = identity_of(*entry);
    kernel.name_identity += entry->getName();
    kernel.object = types.index_of(arguments[1].getAsType());
  }
  if (!entries.empty()) define_array(compiler, entries);
  return file;
}

merge_plan& planned_merge() {
  static merge_plan plan;
  return plan;
}

std::vector<entry_replacement> match_entries(const description& host, const description& device, bool is_quiet) {
  std::vector<entry_replacement> replacements;
  std::set<std::string> said; // a kernel may have several entries
  for (auto&& [index, pair] : llvm::enumerate(pair_kernels(host, device))) {
    if (pair.difference.empty()) {
      replacements.push_back(
          {index, static_cast<std::size_t>(pair.partner - device.kernels.data()), pair.moves, pair.object_bytes});
      continue;
    }
    const std::string text =
        warning_about(host.kernels[index]) + " will not see __SYCL_DEVICE_ONLY__ on the CPU: " + pair.difference;
    if (!is_quiet && said.insert(text).second) llvm::errs() << text << '\n';
  }
  return replacements;
}

} // namespace falx::detail::frontend
