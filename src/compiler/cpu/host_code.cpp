#include "compiler/cpu/host_code.hpp"

#include "compiler/cpu/widen/vector_math.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::cpu_passes {

bool is_cpu_entry(const Function& function) {
  const StringRef scope = function.getName().ltrim("_ZNK");
  return scope.starts_with("4falx6detail3cpu") || scope.starts_with("4falx6detail8callback");
}

namespace {

/// The entries, and the functions that nothing else calls.
SetVector<Function*> find_kernel_code(Module& module) {
  SetVector<Function*> found;
  for (Function& function : module)
    if (!function.isDeclaration() && is_cpu_entry(function)) found.insert(&function);
  const auto is_call_from_kernel = [&](const Use& use) {
    auto* call = dyn_cast<CallBase>(use.getUser());
    return call != nullptr && call->isCallee(&use) && found.contains(call->getFunction());
  };
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const CallBase* call : all<CallBase>(*found[next])) {
      Function* callee = call->getCalledFunction();
      if (callee == nullptr || callee->isDeclarationForLinker() || !callee->isDiscardableIfUnused() ||
          found.contains(callee) || !all_of(callee->uses(), is_call_from_kernel))
        continue;
      // Otherwise the linker might give this copy of an inline function to the host code of another file.
      callee->setLinkage(GlobalValue::InternalLinkage);
      callee->setComdat(nullptr);
      found.insert(callee);
    }
  return found;
}

void forbid_fusing(Function& function) {
  for (Instruction* instruction : all(function)) {
    if (isa<FPMathOperator>(instruction)) instruction->setHasAllowContract(false);
    auto* fused = dyn_cast<IntrinsicInst>(instruction);
    if (fused == nullptr ||
        !is_contained({Intrinsic::fmuladd, Intrinsic::experimental_constrained_fmuladd}, fused->getIntrinsicID()))
      continue;
    IRBuilder<> builder(fused);
    builder.setFastMathFlags(fused->getFastMathFlags());
    if (const auto* strict = dyn_cast<ConstrainedFPIntrinsic>(fused)) {
      builder.setIsFPConstrained(true);
      builder.setDefaultConstrainedRounding(strict->getRoundingMode().value_or(RoundingMode::Dynamic));
      builder.setDefaultConstrainedExcept(strict->getExceptionBehavior().value_or(fp::ebStrict));
    }
    Value* product = builder.CreateFMul(fused->getArgOperand(0), fused->getArgOperand(1));
    fused->replaceAllUsesWith(builder.CreateFAdd(product, fused->getArgOperand(2)));
    fused->eraseFromParent();
  }
}

} // namespace

void separate_floating_point_rules(Module& module) {
  const SetVector<Function*> kernel_code = find_kernel_code(module);
  for (Function& function : module)
    if (function.hasFnAttribute(only_kernels_fuse) && !kernel_code.contains(&function)) forbid_fusing(function);
  offer_libmvec(module, kernel_code.getArrayRef());
}

} // namespace falx::cpu_passes
