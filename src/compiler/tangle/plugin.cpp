// Passes the mask from each kernel down to the marker. See tangle.hpp.
#include "compiler/tangle/tangle.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::detail::tangle {
namespace {

/// A copy of `function` that takes the mask as its last parameter. The original stays for callers in other files.
llvm::Function* copy_with_mask(llvm::Function& function, llvm::Type* mask) {
  llvm::SmallVector<llvm::Type*> parameters(function.getFunctionType()->params());
  parameters.push_back(mask);
  auto* copy = llvm::Function::Create(llvm::FunctionType::get(function.getReturnType(), parameters, false),
                                      function.getLinkage(), function.getName() + ".tangle", function.getParent());
  llvm::ValueToValueMapTy values;
  for (llvm::Argument& argument : function.args()) values[&argument] = copy->getArg(argument.getArgNo());
  llvm::SmallVector<llvm::ReturnInst*> returns;
  llvm::CloneFunctionInto(copy, &function, values, llvm::CloneFunctionChangeType::LocalChangesOnly, returns);
  copy->setLinkage(llvm::GlobalValue::InternalLinkage);
  // A function declared `const` or `pure` no longer is.
  copy->removeFnAttr(llvm::Attribute::Memory);
  return copy;
}

void redirect(llvm::CallBase& call, llvm::Function* copy, llvm::Value* mask) {
  llvm::SmallVector<llvm::Value*> arguments(call.args());
  arguments.push_back(mask);
  llvm::IRBuilder<> builder(&call);
  llvm::CallBase* replacement = nullptr;
  if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&call))
    replacement = builder.CreateInvoke(copy, invoke->getNormalDest(), invoke->getUnwindDest(), arguments);
  else
    replacement = builder.CreateCall(copy, arguments);
  replacement->setCallingConv(call.getCallingConv());
  replacement->setAttributes(call.getAttributes());
  replacement->removeFnAttr(llvm::Attribute::Memory);
  call.replaceAllUsesWith(replacement);
  call.eraseFromParent();
}

/// The marker is called where there is nothing to clean up, so never by an `invoke`.
void resolve(llvm::CallBase& call, llvm::Value* mask) {
  assert(!call.isTerminator());
  call.replaceAllUsesWith(mask);
  call.eraseFromParent();
}

void refuse_when_run(llvm::CallBase& call) {
  auto* refusal = llvm::cast<llvm::Function>(call.getArgOperand(1)->stripPointerCasts());
  llvm::CallInst* replacement = llvm::IRBuilder<>(&call).CreateCall(refusal);
  replacement->setCallingConv(refusal->getCallingConv());
  resolve(call, replacement);
}

void pass_masks(llvm::Function& marker) {
  const paths found = find_paths(marker);
  if (marker.getContext().getDiagHandlerPtr()->HasErrors) return;

  llvm::DenseMap<llvm::Function*, llvm::Function*> copies;
  for (llvm::Function* helper : found.helpers) copies[helper] = copy_with_mask(*helper, marker.getReturnType());

  function_set targets = found.helpers;
  targets.insert(&marker);
  const function_set waiting = find_waiting_functions(*marker.getParent());
  llvm::Value* take_turn = llvm::cast<llvm::CallBase>(marker.user_back())->getArgOperand(0);
  const convergence_plan plan{llvm::cast<llvm::Function>(take_turn->stripPointerCasts()), targets, waiting};

  const auto rewrite = [&](llvm::Function& function, llvm::Value* entering) {
    for (const auto& [call, mask] : add_convergence_points(function, entering, plan)) {
      if (llvm::Function* copy = copies.lookup(callee_of(*call)))
        redirect(*call, copy, mask);
      else
        resolve(*call, mask);
    }
  };
  for (llvm::Function* kernel : found.kernels)
    rewrite(*kernel, llvm::Constant::getAllOnesValue(marker.getReturnType()));
  for (llvm::Function* helper : found.helpers) rewrite(*copies[helper], copies[helper]->getArg(helper->arg_size()));
}

struct tangle_pass : llvm::PassInfoMixin<tangle_pass> {
  static bool isRequired() { return true; }

  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    llvm::Function* marker = module.getFunction("__falx_tangle");
    if (marker == nullptr || marker->use_empty()) return llvm::PreservedAnalyses::all();
    pass_masks(*marker);
    while (!marker->use_empty()) refuse_when_run(*llvm::cast<llvm::CallBase>(marker->user_back()));
    assert(!llvm::verifyModule(module, &llvm::errs()));
    return llvm::PreservedAnalyses::none();
  }
};

} // namespace
} // namespace falx::detail::tangle

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx-tangle", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
              passes.addPass(falx::detail::tangle::tangle_pass());
            });
          }};
}
