// Checked mode's instrumentation.
#include "compiler/check/accesses.hpp"
#include "compiler/check/barriers.hpp"

#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

namespace falx::detail::check {
namespace {

struct instrument_pass : llvm::PassInfoMixin<instrument_pass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    note_accesses(module);
    note_barriers(module);
    assert(!llvm::verifyModule(module, &llvm::errs()));
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct prune_pass : llvm::PassInfoMixin<prune_pass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&) {
    return drop_private_notes(function) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
  }
};

} // namespace
} // namespace falx::detail::check

extern "C" LLVM_ATTRIBUTE_WEAK llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx-check", "1", [](llvm::PassBuilder& passes) {
            passes.registerPipelineStartEPCallback([](llvm::ModulePassManager& pipeline, auto...) {
              pipeline.addPass(falx::detail::check::instrument_pass());
            });
            passes.registerPeepholeEPCallback([](llvm::FunctionPassManager& pipeline, auto...) {
              pipeline.addPass(falx::detail::check::prune_pass());
            });
          }};
}
