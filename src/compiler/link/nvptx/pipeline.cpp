// LLVM's -O3 pipeline, with the steps that make code for NVIDIA's GPUs fast.
#include "compiler/link/hierarchy.hpp"
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/nvptx/stages.hpp"
#include "compiler/link/nvptx/versions/versions.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Vectorize/SLPVectorizer.h>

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
  for (const char* name : {bounds_function, versions_function, interleave_function})
    if (llvm::Function* marker = module.getFunction(name)) marker->setOnlyAccessesInaccessibleMemory();
  // It has no effects, so its calls may be merged and hoisted.
  if (llvm::Function* marker = module.getFunction(row_length_function)) {
    marker->setNotConvergent();
    marker->setSpeculatable();
    for (llvm::User* call : marker->users()) llvm::cast<llvm::CallInst>(call)->setNotConvergent();
  }
}

/// Inlines what LLVM found too large, if a kernel is its only caller, or calls it once and gives it pointers. As a
/// function it would keep generic pointers, and ptxas may take half a minute over it, as with <random>'s distributions,
/// where inlined it takes under a second.
struct inline_bodies_pass : llvm::PassInfoMixin<inline_bodies_pass> {
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    bool changed = false;
    while (is_kernel(function) && inline_one(function)) changed = true;
    if (!changed) return llvm::PreservedAnalyses::all();
    analyses.invalidate(function, llvm::PreservedAnalyses::none());
    simplify.run(function, analyses);
    return llvm::PreservedAnalyses::none();
  }

  static bool pays(const llvm::CallInst& call, const llvm::Function& callee) {
    constexpr unsigned longest_shared_body = 4000;
    const auto is_in_caller = [&](const llvm::User* user) {
      const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
      return instruction != nullptr && instruction->getFunction() == call.getFunction();
    };
    // With no call left in it, inlining ends even where functions recurse.
    const auto calls_on = [](const llvm::Instruction& each) {
      const auto* inner = llvm::dyn_cast<llvm::CallInst>(&each);
      return inner != nullptr && inner->getCalledFunction() != nullptr && !inner->getCalledFunction()->isDeclaration();
    };
    return callee.hasOneUse() ||
           (llvm::count_if(callee.users(), is_in_caller) == 1 && !callee.hasFnAttribute(llvm::Attribute::Cold) &&
            llvm::any_of(callee.getFunctionType()->params(), std::mem_fn(&llvm::Type::isPointerTy)) &&
            callee.getInstructionCount() <= longest_shared_body && llvm::none_of(llvm::instructions(callee), calls_on));
  }

  static bool inline_one(llvm::Function& kernel) {
    for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      llvm::InlineFunctionInfo inlined;
      if (callee != nullptr && callee->hasLocalLinkage() && pays(*call, *callee) && !call->isNoInline() &&
          llvm::InlineFunction(*call, inlined, true).isSuccess())
        return true;
    }
    return false;
  }

  llvm::FunctionPassManager simplify;
};

struct unrolling_pass : llvm::PassInfoMixin<unrolling_pass> {
  llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager&, llvm::LoopStandardAnalysisResults& known,
                              llvm::LPMUpdater&) const {
    choose_unrolling(loop, known.SE, is_last_chance);
    return llvm::PreservedAnalyses::all();
  }

  bool is_last_chance = false;
};

/// Other arithmetic is scalar, and the back end merges loads and stores.
struct pairing_pass : llvm::PassInfoMixin<pairing_pass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    return computes_in_16_bits(function) ? llvm::SLPVectorizerPass().run(function, analyses)
                                         : llvm::PreservedAnalyses::all();
  }
};

struct fitting_pass : llvm::PassInfoMixin<fitting_pass> {
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
    auto& functions = analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager();
    *made = add_fitted_versions(module);
    for (const version_facts& each : *made) simplify.run(*module.getFunction(each.symbol), functions);
    return llvm::PreservedAnalyses::none();
  }

  std::vector<version_facts>* made;
  llvm::FunctionPassManager simplify;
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

std::vector<version_facts> run_pipeline(llvm::Module& module, llvm::TargetMachine& machine, const toolchain& tools) {
  declare_markers(module);
  std::vector<version_facts> versions;
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = false;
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
        passes.addPass(step_pass(expand_small_copies));
        passes.addPass(fitting_pass{{}, &versions, pipeline.builder.buildFunctionSimplificationPipeline(level, phase)});
        mathematics_pass mathematics{{}, tools.libdevice, llvm::ModulePassManager()};
        llvm::cantFail(pipeline.builder.parsePassPipeline(
            mathematics.simplify, "nvvm-reflect,cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,"
                                  "simplifycfg,sccp,gvn,adce,simplifycfg)),globaldce"));
        passes.addPass(std::move(mathematics));
        passes.addPass(step_pass(version_aligned_rows));
      });
  pipeline.builder.registerLateLoopOptimizationsEPCallback(
      [](llvm::LoopPassManager& passes, llvm::OptimizationLevel) { passes.addPass(unrolling_pass()); });
  pipeline.builder.registerVectorizerStartEPCallback([](llvm::FunctionPassManager& passes, llvm::OptimizationLevel) {
    passes.addPass(llvm::createFunctionToLoopPassAdaptor(unrolling_pass{{}, true}));
  });
  pipeline.builder.registerVectorizerEndEPCallback(
      [](llvm::FunctionPassManager& passes, llvm::OptimizationLevel) { passes.addPass(pairing_pass()); });
  pipeline.run(pipeline.builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3), module);

  const auto defined =
      llvm::make_filter_range(module, [](const llvm::Function& each) { return !each.isDeclaration(); });
  for (llvm::Function& function : defined)
    align_local_accesses(function, pipeline.functions.getResult<llvm::ScalarEvolutionAnalysis>(function));
  add_merged_versions(module, versions);
  interleave_rounds(module);
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) straighten_loops(function);
  apply_launch_bounds(module);
  for (llvm::Function& kernel : llvm::make_filter_range(module, is_kernel)) {
    apply_stated_bounds(kernel);
    keep_parameter_in_place(kernel);
  }
  add_roomy_versions(module, versions);
  adapt_formats(module);
  return versions;
}

} // namespace falx::detail::device_link
