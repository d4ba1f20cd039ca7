// LLVM's -O3 pipeline, with the steps that make code for NVIDIA's GPUs fast.
#include "compiler/link/hierarchy.hpp"
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::detail::device_link {
namespace {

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

/// Tells the optimiser what the calls do that the link itself resolves later.
void declare_markers(llvm::Module& module) {
  for (const char* name : {bounds_function, lockstep_function, interleave_function})
    if (llvm::Function* marker = module.getFunction(name)) marker->setOnlyAccessesInaccessibleMemory();
  // It has no effects, so its calls may be merged and hoisted.
  if (llvm::Function* marker = module.getFunction(row_length_function)) {
    marker->setNotConvergent();
    marker->setSpeculatable();
    for (llvm::User* call : marker->users()) llvm::cast<llvm::CallInst>(call)->setNotConvergent();
  }
}

/// Inlines what LLVM found too large, if a kernel is its only caller. As a function it would keep generic pointers, and
/// ptxas may take half a minute over it, as with <random>'s distributions, where inlined it takes under a second.
struct inline_bodies_pass : llvm::PassInfoMixin<inline_bodies_pass> {
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    bool changed = false;
    while (is_kernel(function) && inline_one(function)) changed = true;
    if (!changed) return llvm::PreservedAnalyses::all();
    analyses.invalidate(function, llvm::PreservedAnalyses::none());
    simplify.run(function, analyses);
    return llvm::PreservedAnalyses::none();
  }

  static bool inline_one(llvm::Function& kernel) {
    for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      llvm::InlineFunctionInfo inlined;
      if (callee != nullptr && callee->hasLocalLinkage() && callee->hasOneUse() && !call->isNoInline() &&
          llvm::InlineFunction(*call, inlined, true).isSuccess())
        return true;
    }
    return false;
  }

  llvm::FunctionPassManager simplify;
};

struct unrolling_pass : llvm::PassInfoMixin<unrolling_pass> {
  static llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager&,
                                     llvm::LoopStandardAnalysisResults& known, llvm::LPMUpdater&) {
    choose_unrolling(loop, known.SE);
    return llvm::PreservedAnalyses::all();
  }
};

struct mathematics_pass : llvm::PassInfoMixin<mathematics_pass> {
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
    const bool linked = link_mathematics(module, libdevice);
    if (linked) keep_entries(module, {image_kind::kernels, image_kind::exports});
    analyses.invalidate(module, llvm::PreservedAnalyses::none());
    if (linked) simplify.run(module, analyses);
    return llvm::PreservedAnalyses::none();
  }

  std::string libdevice;
  llvm::ModulePassManager simplify;
};

} // namespace

void run_pipeline(llvm::Module& module, llvm::TargetMachine& machine, const toolchain& tools) {
  declare_markers(module);
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = false; // the back end merges loads and stores, and arithmetic is scalar
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  optimiser pipeline(&machine, tuning);
  for (const std::string& file : tools.plugins) pipeline.load_plugin(file);
  // These inline, so they follow the plugins: the tangle pass needs functions as clang wrote them.
  pipeline.builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
    passes.addPass(step_pass(hierarchy::prepare));
    passes.addPass(step_pass(localise_private_variables));
    passes.addPass(step_pass(apply_launch_bounds));
  });
  pipeline.builder.registerOptimizerEarlyEPCallback(
      [&](llvm::ModulePassManager& passes, llvm::OptimizationLevel level, llvm::ThinOrFullLTOPhase phase) {
        passes.addPass(hierarchy::pass{{}, pipeline.builder.buildFunctionSimplificationPipeline(level, phase)});
        passes.addPass(llvm::createModuleToFunctionPassAdaptor(
            inline_bodies_pass{{}, pipeline.builder.buildFunctionSimplificationPipeline(level, phase)}));
        mathematics_pass mathematics{{}, tools.libdevice, llvm::ModulePassManager()};
        llvm::cantFail(pipeline.builder.parsePassPipeline(
            mathematics.simplify, "nvvm-reflect,cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,"
                                  "simplifycfg,sccp,gvn,adce,simplifycfg)),globaldce"));
        passes.addPass(std::move(mathematics));
        passes.addPass(step_pass(version_aligned_rows));
      });
  pipeline.builder.registerLateLoopOptimizationsEPCallback(
      [](llvm::LoopPassManager& passes, llvm::OptimizationLevel) { passes.addPass(unrolling_pass()); });
  pipeline.run(pipeline.builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3), module);

  const auto defined =
      llvm::make_filter_range(module, [](const llvm::Function& each) { return !each.isDeclaration(); });
  for (llvm::Function& function : defined)
    align_local_accesses(function, pipeline.functions.getResult<llvm::ScalarEvolutionAnalysis>(function));
  run_items_in_lockstep(module);
  interleave_rounds(module);
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) straighten_loops(function);
  apply_launch_bounds(module);
  for (llvm::Function& kernel : llvm::make_filter_range(module, is_kernel)) {
    apply_stated_bounds(kernel);
    keep_parameter_in_place(kernel);
  }
  adapt_formats(module);
}

} // namespace falx::detail::device_link
