#include "compiler/cpu/conversions.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::cpu_passes {
namespace {

bool converts_to_integer(const Instruction& instruction) {
  const auto* strict = dyn_cast<ConstrainedFPIntrinsic>(&instruction);
  if (strict == nullptr) return isa<FPToUIInst, FPToSIInst>(instruction);
  return is_contained({Intrinsic::experimental_constrained_fptoui, Intrinsic::experimental_constrained_fptosi},
                      strict->getIntrinsicID());
}

} // namespace

void wrap_narrow_conversions(Module& module) {
  for (Function& function : module) {
    for (Instruction* conversion : all(function)) {
      Type* narrow = conversion->getType();
      if (!converts_to_integer(*conversion) || narrow->getScalarSizeInBits() >= 32) continue;
      IRBuilder<> builder(conversion);
      builder.setIsFPConstrained(isa<ConstrainedFPIntrinsic>(conversion));
      Value* wide = builder.CreateFPToSI(conversion->getOperand(0), narrow->getWithNewBitWidth(32));
      conversion->replaceAllUsesWith(builder.CreateTrunc(wide, narrow));
      conversion->eraseFromParent();
    }
  }
}

} // namespace falx::cpu_passes
