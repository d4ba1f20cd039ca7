// Makes each kernel one function, and one module.
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/spirv/stages.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::detail::device_link::spirv {
namespace {

constexpr const char* report_function = "__falx_report";

void prepare(llvm::Function& function) {
  // Without this, a result that is the same for all lanes would not leave a loop.
  if (function.isDeclaration() && function.doesNotAccessMemory()) function.setNotConvergent();
  if (function.getName() != report_function) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
  }
  for (llvm::CallBase* call : all_in<llvm::CallBase>(function)) {
    call->removeFnAttr(llvm::Attribute::NoInline);
    if (call->doesNotAccessMemory()) call->setNotConvergent();
    if (const llvm::Function* callee = call->getCalledFunction()) call->setCallingConv(callee->getCallingConv());
  }
}

llvm::SmallPtrSet<const llvm::Function*, 4> recursive_functions(llvm::Module& module) {
  llvm::SmallPtrSet<const llvm::Function*, 4> found;
  llvm::CallGraph calls(module);
  for (auto component = llvm::scc_begin(&calls); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (const llvm::CallGraphNode* node : *component) found.insert(node->getFunction());
  return found;
}

/// Inlines what LLVM has left, such as calls on paths that it takes for cold.
void inline_rest(llvm::Function& kernel, const llvm::SmallPtrSetImpl<const llvm::Function*>& except) {
  for (llvm::SmallVector<llvm::CallBase*> calls = all_in<llvm::CallBase>(kernel); !calls.empty();) {
    llvm::CallBase* call = calls.pop_back_val();
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration() || except.contains(callee)) continue;
    llvm::InlineFunctionInfo inlined;
    if (llvm::InlineFunction(*call, inlined, true).isSuccess()) llvm::append_range(calls, inlined.InlinedCallSites);
  }
}

/// What stays a call until the reports are joined.
llvm::SmallPtrSet<const llvm::Function*, 4> kept_calls(llvm::Module& module) {
  llvm::SmallPtrSet<const llvm::Function*, 4> found = recursive_functions(module);
  if (const llvm::Function* report = module.getFunction(report_function)) found.insert(report);
  return found;
}

/// Inlines one level of each kernel's recursion, and says whether there was any. A few levels are all that some has,
/// such as that of std::uniform_int_distribution.
bool peel_recursion(llvm::Module& module) {
  constexpr std::size_t most_calls = 64;
  const llvm::SmallPtrSet<const llvm::Function*, 4> kept = kept_calls(module);
  bool has_peeled = false;
  for (llvm::Function& kernel : llvm::make_filter_range(module, is_kernel)) {
    inline_rest(kernel, kept);
    llvm::SmallVector<llvm::CallBase*> calls = all_in<llvm::CallBase>(kernel);
    llvm::erase_if(calls, [&](const llvm::CallBase* call) {
      return !kept.contains(call->getCalledFunction()) || call->getCalledFunction()->getName() == report_function;
    });
    if (calls.size() > most_calls) continue;
    for (llvm::CallBase* call : calls) {
      llvm::InlineFunctionInfo inlined;
      has_peeled |= llvm::InlineFunction(*call, inlined, true).isSuccess();
    }
  }
  return has_peeled;
}

/// Leads all failures of `kernel` to one call, so that it has one copy of the code that writes a report.
void join_reports(llvm::Function& kernel) {
  const llvm::SmallVector<llvm::CallInst*> calls = calls_of(report_function, kernel);
  if (calls.size() < 2) return;
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(kernel.getContext(), "", &kernel));
  llvm::SmallVector<llvm::Value*> arguments;
  for (const llvm::Value* each : calls[0]->args()) arguments.push_back(builder.CreatePHI(each->getType(), 2));
  llvm::CallInst* joined = builder.CreateCall(calls[0]->getCalledFunction(), arguments);
  joined->setCallingConv(calls[0]->getCallingConv());
  joined->setDebugLoc(calls[0]->getDebugLoc());
  builder.CreateUnreachable();
  for (llvm::CallInst* call : calls) {
    llvm::BasicBlock* from = call->getParent();
    for (const auto [choice, given] : llvm::zip(arguments, call->args()))
      llvm::cast<llvm::PHINode>(choice)->addIncoming(given, from);
    llvm::changeToUnreachable(call);
    llvm::ReplaceInstWithInst(from->getTerminator(), llvm::BranchInst::Create(joined->getParent()));
  }
}

} // namespace

void run_passes(llvm::Module& module, llvm::StringRef names) {
  optimiser pipeline;
  llvm::ModulePassManager passes;
  llvm::cantFail(pipeline.builder.parsePassPipeline(passes, ("function(" + names + "),globaldce").str()));
  pipeline.run(std::move(passes), module);
}

void flatten(llvm::Module& module) {
  for (llvm::Function& function : module) prepare(function);
  llvm::PipelineTuningOptions tuning;
  tuning.InlinerThreshold = 1 << 20;
  optimiser pipeline(nullptr, tuning);
  // -O1 threads no jumps, which could part lanes that the source has together.
  pipeline.run(
      pipeline.builder.buildModuleSimplificationPipeline(llvm::OptimizationLevel::O1, llvm::ThinOrFullLTOPhase::None),
      module);

  constexpr unsigned most_levels = 4;
  for (unsigned level = 0; level < most_levels && peel_recursion(module); ++level)
    run_passes(module, "sroa,early-cse<memssa>,correlated-propagation,instcombine<no-verify-fixpoint>,simplifycfg");

  const llvm::SmallPtrSet<const llvm::Function*, 4> recursive = recursive_functions(module);
  const llvm::SmallPtrSet<const llvm::Function*, 4> later = kept_calls(module);
  for (llvm::Function& kernel : llvm::make_filter_range(module, is_kernel)) {
    inline_rest(kernel, later);
    join_reports(kernel);
    inline_rest(kernel, recursive);
  }
}

std::unique_ptr<llvm::Module> extract(const llvm::Function& kernel) {
  const reach reached = reachable_from(kernel);
  llvm::ValueToValueMapTy copies;
  std::unique_ptr<llvm::Module> module = llvm::CloneModule(
      *kernel.getParent(), copies, [&](const llvm::GlobalValue* each) { return reached.contains(each); });
  llvm::StripDebugInfo(*module);
  for (llvm::NamedMDNode& notes : llvm::make_early_inc_range(module->named_metadata())) notes.eraseFromParent();
  module->setModuleInlineAsm("");
  return module;
}

} // namespace falx::detail::device_link::spirv
