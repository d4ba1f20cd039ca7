#include "compiler/cpu/conversions.hpp"

namespace falx::cpu_passes {

void wrap_narrow_conversions(Module& module) {
  for (Function& function : module) {
    for (CastInst* conversion : all<CastInst>(function)) {
      Type* narrow = conversion->getType();
      if (!isa<FPToUIInst, FPToSIInst>(conversion) || narrow->getScalarSizeInBits() >= 32) continue;
      IRBuilder<> builder(conversion);
      Value* wide = builder.CreateFPToSI(conversion->getOperand(0), narrow->getWithNewBitWidth(32));
      conversion->replaceAllUsesWith(builder.CreateTrunc(wide, narrow));
      conversion->eraseFromParent();
    }
  }
}

} // namespace falx::cpu_passes
