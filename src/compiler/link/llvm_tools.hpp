// LLVM's files, optimiser and back ends, with errors that end the link.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::detail::device_link {

std::string read_file(const std::string& name);
void write_file(const std::string& name, llvm::StringRef contents);
std::string from_base64(llvm::StringRef text);
std::string bitcode_of(const llvm::Module& module);

std::unique_ptr<llvm::TargetMachine> make_machine(const llvm::Triple& triple, const std::string& processor,
                                                  const std::string& features, llvm::CodeGenOptLevel level);

/// A pass builder with its analyses. Register callbacks with `builder` before the first run().
class optimiser {
public:
  explicit optimiser(llvm::TargetMachine* machine = nullptr, llvm::PipelineTuningOptions tuning = {})
      : builder(machine, tuning) {}

  void load_plugin(const std::string& file);
  void run(llvm::ModulePassManager passes, llvm::Module& module);

  llvm::PassBuilder builder;
  // In this order, for their destructors.
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
};

/// A module pass that calls `step`.
struct step_pass : llvm::PassInfoMixin<step_pass> {
  explicit step_pass(void (*function)(llvm::Module&)) : step(function) {}
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) const {
    step(module);
    return llvm::PreservedAnalyses::none();
  }

  void (*step)(llvm::Module&);
};

std::string emit_code(llvm::Module& module, llvm::TargetMachine& machine, llvm::CodeGenFileType type);

} // namespace falx::detail::device_link
