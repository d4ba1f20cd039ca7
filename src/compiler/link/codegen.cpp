// LLVM's optimiser and back ends.
#include "compiler/link/stages.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::detail::device_link {
namespace {

/// It inlines, so it follows the plugins: the tangle pass needs functions as clang wrote them.
struct prepare_kernels_pass : llvm::PassInfoMixin<prepare_kernels_pass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    localise_private_variables(module);
    apply_launch_bounds(module);
    return llvm::PreservedAnalyses::none();
  }
};

std::unique_ptr<llvm::TargetMachine> make_machine(const llvm::Triple& triple, const std::string& processor,
                                                  const char* features, llvm::CodeGenOptLevel level) {
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) fail(error);
  llvm::TargetOptions options;
  options.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::DisableDwarfDirectory; // PTX has no such directive
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, processor, features, options, llvm::Reloc::PIC_, std::nullopt, level));
}

struct aligned_rows_pass : llvm::PassInfoMixin<aligned_rows_pass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    version_aligned_rows(module);
    return llvm::PreservedAnalyses::none();
  }
};

/// Makes each loop go round when its test is true. ptxas unrolls no loop that ends in "if done, leave; else go round",
/// and the back end cannot reverse a branch.
void straighten_loops(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  for (llvm::BasicBlock& block : function) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional() || !dominators.dominates(branch->getSuccessor(1), &block))
      continue;
    llvm::IRBuilder<> builder(branch);
    llvm::InvertBranch(branch, builder);
  }
}

} // namespace

std::unique_ptr<llvm::TargetMachine> make_gpu_machine(unsigned architecture) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // The oldest PTX that will do asks the least of the user's driver.
  const char* version = architecture <= 90 ? "+ptx80" : architecture == 110 ? "+ptx90" : "+ptx88";
  return make_machine(llvm::Triple("nvptx64-nvidia-cuda"), "sm_" + std::to_string(architecture), version,
                      llvm::CodeGenOptLevel::Aggressive);
}

std::unique_ptr<llvm::TargetMachine> make_host_machine() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  return make_machine(llvm::Triple(llvm::sys::getDefaultTargetTriple()), "", "", llvm::CodeGenOptLevel::None);
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine, const std::vector<std::string>& plugins) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = false; // the back end merges loads and stores, and arithmetic is scalar
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  llvm::PassBuilder builder(&machine, tuning);
  for (const std::string& file : plugins) {
    llvm::Expected<llvm::PassPlugin> plugin = llvm::PassPlugin::Load(file);
    if (!plugin) fail(llvm::toString(plugin.takeError()));
    plugin->registerPassBuilderCallbacks(builder);
  }
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) { passes.addPass(prepare_kernels_pass()); });
  builder.registerOptimizerEarlyEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel,
                                              llvm::ThinOrFullLTOPhase) { passes.addPass(aligned_rows_pass()); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3).run(module, modules);
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      align_local_accesses(function, functions.getResult<llvm::ScalarEvolutionAnalysis>(function));
  run_items_in_lockstep(module);
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) straighten_loops(function);
}

std::string emit(llvm::Module& module, llvm::TargetMachine& machine, llvm::CodeGenFileType type) {
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type)) fail("this LLVM cannot emit code for the target");
  passes.run(module);
  if (module.getContext().getDiagHandlerPtr()->HasErrors)
    fail("cannot make the GPU code of " + module.getSourceFileName());
  return text.str().str();
}

} // namespace falx::detail::device_link
