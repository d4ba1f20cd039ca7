// NVIDIA's GPUs: the image is PTX, and ptxas makes its machine code.
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <mutex>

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

bool has_large_parameter(const llvm::Function& function) {
  constexpr std::uint64_t classic_limit = 4096;
  return is_kernel(function) && llvm::any_of(function.args(), [&](const llvm::Argument& parameter) {
           return parameter.getPassPointeeByValueCopySize(function.getDataLayout()) > classic_limit;
         });
}

class nvptx_target final : public target {
public:
  nvptx_target(target_options options, toolchain tools) : m_options(std::move(options)), m_tools(std::move(tools)) {
    static std::once_flag initialised;
    std::call_once(initialised, [] {
      LLVMInitializeNVPTXTargetInfo();
      LLVMInitializeNVPTXTarget();
      LLVMInitializeNVPTXTargetMC();
      LLVMInitializeNVPTXAsmPrinter();
    });
  }

  void link_libraries(llvm::Module& module) override {
    module.setDataLayout(machine_for(module)->createDataLayout());
    device_link::link_libraries(module, m_tools.shim, m_tools.libdevice);
  }

  void optimise(llvm::Module& module) override {
    declare_markers(module);
    const std::unique_ptr<llvm::TargetMachine> machine = machine_for(module);
    llvm::PipelineTuningOptions tuning;
    tuning.SLPVectorization = false; // the back end merges loads and stores, and arithmetic is scalar
    tuning.LoopVectorization = false;
    tuning.LoopInterleaving = false;
    optimiser pipeline(machine.get(), tuning);
    for (const std::string& file : m_tools.plugins) pipeline.load_plugin(file);
    // These inline, so they follow the plugins: the tangle pass needs functions as clang wrote them.
    pipeline.builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
      passes.addPass(step_pass(localise_private_variables));
      passes.addPass(step_pass(apply_launch_bounds));
    });
    pipeline.builder.registerOptimizerEarlyEPCallback(
        [&](llvm::ModulePassManager& passes, llvm::OptimizationLevel level, llvm::ThinOrFullLTOPhase phase) {
          passes.addPass(llvm::createModuleToFunctionPassAdaptor(
              inline_bodies_pass{{}, pipeline.builder.buildFunctionSimplificationPipeline(level, phase)}));
          passes.addPass(step_pass(version_aligned_rows));
        });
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

  bool provides(llvm::StringRef function) const override { return function == "vprintf" || function == "__assertfail"; }

  void emit(llvm::Module& module, image& result) override {
    move_large_local_variables(module, result.kernels);
    result.code = emit_code(module, *machine_for(module), llvm::CodeGenFileType::AssemblyFile);
  }

  void assemble(image& result) override {
    // Code that imports is linked, and so assembled, later.
    if (!m_options.assembles || m_tools.assembler.empty() || result.code.empty() || !result.imports.empty()) return;
    llvm::SmallString<128> stem;
    llvm::sys::fs::createUniquePath(m_tools.folder + "/%%%%%%%%", stem, false);
    const std::string ptx = (stem + ".ptx").str();
    const std::string cubin = (stem + ".cubin").str();
    const std::string architecture = "-arch=" + processor();
    write_file(ptx, result.code);
    std::vector<llvm::StringRef> command{m_tools.assembler, architecture, ptx, "-o", cubin};
    llvm::append_range(command, m_options.assembler_flags);
    if (llvm::sys::ExecuteAndWait(m_tools.assembler, command) != 0)
      fail("ptxas rejects the GPU code; --falx-ptx=FILE saves it, for the line numbers above");
    result.machine_code = llvm::encodeBase64(read_file(cubin));
  }

private:
  std::string processor() const { return "sm_" + std::to_string(m_options.architecture); }

  std::unique_ptr<llvm::TargetMachine> machine_for(const llvm::Module& module) const {
    constexpr std::uint64_t first_with_large_parameters = 81;
    const std::uint64_t version =
        std::max(m_options.isa_version, llvm::any_of(module, has_large_parameter) ? first_with_large_parameters : 0);
    return make_machine(llvm::Triple("nvptx64-nvidia-cuda"), processor(), "+ptx" + std::to_string(version),
                        llvm::CodeGenOptLevel::Aggressive);
  }

  target_options m_options;
  toolchain m_tools;
};

} // namespace

std::unique_ptr<target> make_nvptx_target(const target_options& options, const toolchain& tools) {
  return std::make_unique<nvptx_target>(options, tools);
}

} // namespace falx::detail::device_link
