#include "compiler/link/hierarchy.hpp"

#include "compiler/link/callers.hpp"
#include "compiler/link/diagnostics.hpp"
#include "compiler/link/module.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::detail::device_link::hierarchy {
namespace {

llvm::SmallVector<llvm::CallInst*> calls_of(const llvm::Module& module, const char* name) {
  llvm::SmallVector<llvm::CallInst*> found;
  if (llvm::Function* marker = module.getFunction(name))
    for (llvm::User* user : marker->users()) found.push_back(llvm::cast<llvm::CallInst>(user));
  return found;
}

llvm::Function& function_argument(const llvm::CallInst& marker, unsigned index) {
  return *llvm::cast<llvm::Function>(marker.getArgOperand(index)->stripPointerCasts());
}

/// Puts a call of the work-items' function in the place of their marker.
llvm::CallInst* call_items(llvm::CallInst& marker, llvm::Value* is_spread) {
  llvm::Function& items = function_argument(marker, 0);
  llvm::CallInst* call = llvm::IRBuilder<>(&marker).CreateCall(&items, {marker.getArgOperand(1), is_spread});
  call->setCallingConv(items.getCallingConv());
  marker.eraseFromParent();
  return call;
}

void inline_call(llvm::CallInst& call) {
  llvm::InlineFunctionInfo inlined;
  llvm::InlineFunction(call, inlined, true);
}

/// Gives the markers their meaning outside the work-group scope of a kernel. Returns the functions that had one.
function_set resolve_other_markers(llvm::Module& module) {
  function_set changed;
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::CallInst* marker : calls_of(module, items_function)) {
    changed.insert(marker->getFunction());
    calls.push_back(call_items(*marker, marker->getArgOperand(2)));
  }
  for (llvm::CallInst* call : calls) inline_call(*call);
  for (llvm::CallInst* call : calls_of(module, own_value_function)) {
    changed.insert(call->getFunction());
    call->replaceAllUsesWith(llvm::ConstantInt::getFalse(call->getType()));
    call->eraseFromParent();
  }
  return changed;
}

/// The leader makes every call that remains at work-group scope alone, so none may need the other threads.
void inline_collective_code(llvm::Function& kernel) {
  llvm::SmallVector<llvm::Constant*> roots;
  for (llvm::Function& each : *kernel.getParent())
    if ((each.isIntrinsic() && each.isConvergent()) || each.getName() == items_function ||
        each.getName() == own_value_function)
      roots.push_back(&each);
  inline_calls(kernel, without_recursive(functions_above(roots)));
}

/// A recursive function stays a call. Its parallel_for_work_item is then a loop of the leader's, but for a barrier or
/// a work-group copy there is no such form.
void refuse_waiting_calls(const kernel_parts& kernel) {
  const function_set waiting = [&] {
    llvm::SmallVector<llvm::Constant*> roots;
    for (llvm::Function& each : *kernel.code.getParent())
      if (each.isIntrinsic() && each.isConvergent() && each.getReturnType()->isVoidTy()) roots.push_back(&each);
    for (llvm::CallInst* marker : calls_of(*kernel.code.getParent(), items_function))
      if (!llvm::cast<llvm::Constant>(marker->getArgOperand(2))->isNullValue())
        roots.push_back(&function_argument(*marker, 0));
    return functions_above(roots);
  }();
  for (const llvm::BasicBlock* block : kernel.group_scope)
    for (const llvm::Instruction& instruction : *block)
      if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
          call != nullptr && waiting.contains(call->getCalledFunction()))
        fail("the hierarchical kernel '" + kernel.code.getFnAttribute("falx-title").getValueAsString().str() +
             "' reaches a barrier or a work-group copy through a recursive function; call it outside the recursion");
}

void find_scopes(kernel_parts& kernel) {
  llvm::SmallVector<llvm::CallInst*> markers = calls_of(*kernel.code.getParent(), items_function);
  llvm::erase_if(markers, [&](const llvm::CallInst* each) { return each->getFunction() != &kernel.code; });
  for (llvm::CallInst* marker : markers)
    marker->getParent()->splitBasicBlock(marker)->splitBasicBlock(marker->getNextNode());

  llvm::df_iterator_default_set<llvm::BasicBlock*> returning;
  for (llvm::BasicBlock& block : kernel.code)
    if (llvm::isa<llvm::ReturnInst>(block.getTerminator()))
      for (const llvm::BasicBlock* earlier : llvm::inverse_depth_first_ext(&block, returning))
        kernel.group_scope.insert(earlier);
  for (llvm::BasicBlock& block : kernel.code)
    if (!returning.contains(&block) &&
        (block.isEntryBlock() ||
         llvm::any_of(llvm::predecessors(&block), [&](llvm::BasicBlock* from) { return returning.contains(from); })))
      kernel.dead_ends.insert(&block);

  for (llvm::CallInst* marker : markers) {
    if (!kernel.group_scope.erase(marker->getParent())) continue;
    kernel.before_items.insert(marker->getParent()->getSinglePredecessor()->getTerminator());
    inline_call(*call_items(*marker, llvm::ConstantInt::getTrue(marker->getContext())));
  }
}

void spread_over_threads(llvm::CallInst& scope, llvm::FunctionAnalysisManager& analyses) {
  kernel_parts kernel{*scope.getFunction(), function_argument(scope, 0), function_argument(scope, 1)};
  assert(is_kernel(kernel.code) && "the body of a launch is always inlined");
  scope.eraseFromParent();
  inline_collective_code(kernel.code);
  llvm::SmallVector<llvm::AllocaInst*> variables;
  for (llvm::Instruction& instruction : llvm::instructions(kernel.code))
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) variables.push_back(variable);
  find_scopes(kernel);
  refuse_waiting_calls(kernel);
  place_variables(kernel, variables, analyses);
  guard_effects(kernel);
  inline_calls(kernel.code, function_set(llvm::from_range, std::array{&kernel.barrier, &kernel.leads}));
  assert(!llvm::verifyFunction(kernel.code, &llvm::errs()));
}

} // namespace

void prepare(llvm::Module& module) {
  if (calls_of(module, scope_function).empty()) resolve_other_markers(module);
  // Merged calls would have no constant to name their function.
  for (const char* name : {scope_function, items_function, own_value_function})
    if (llvm::Function* marker = module.getFunction(name)) marker->addFnAttr(llvm::Attribute::NoMerge);
}

llvm::PreservedAnalyses pass::run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
  auto& functions = analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager();
  function_set changed;
  for (llvm::CallInst* scope : calls_of(module, scope_function)) {
    changed.insert(scope->getFunction());
    spread_over_threads(*scope, functions);
  }
  changed.insert_range(resolve_other_markers(module));
  if (changed.empty()) return llvm::PreservedAnalyses::all();
  for (llvm::Function* function : changed) {
    functions.invalidate(*function, llvm::PreservedAnalyses::none());
    simplify.run(*function, functions);
  }
  return llvm::PreservedAnalyses::none();
}

} // namespace falx::detail::device_link::hierarchy
