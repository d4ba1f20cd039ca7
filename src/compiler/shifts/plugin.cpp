// Keeps LLVM 22's x86 back end from miscompiling a vector shift that has unused lanes.
//
//   before   %s = ashr <2 x i32> %x, <i32 255, i32 24>
//   after    %s = ashr <2 x i32> %x, <i32 31, i32 24>
//
// The vectoriser writes the first where neighbouring scalars are `x & 255` and `x >> 24`, as in code that unpacks
// unsigned and signed bytes, and then picks a lane of each result. The back end takes the lane with the excessive count
// to be zero, and so merges the two with an OR, but the instruction fills that lane with the sign.
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

namespace falx::detail::shifts {
namespace {

/// A lane with an excessive count is poison, so any count may stand there.
bool limit_counts(llvm::Instruction& shift) {
  const auto* counts = llvm::dyn_cast<llvm::Constant>(shift.getOperand(1));
  const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(shift.getType());
  if (counts == nullptr || type == nullptr) return false;
  const unsigned largest = type->getScalarSizeInBits() - 1;
  llvm::SmallVector<llvm::Constant*> limited;
  bool changed = false;
  for (unsigned lane = 0; lane < type->getNumElements(); ++lane) {
    llvm::Constant* count = counts->getAggregateElement(lane);
    if (count == nullptr) return false;
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(count);
    const bool excessive = number != nullptr && number->getValue().ugt(largest);
    limited.push_back(excessive ? llvm::ConstantInt::get(count->getType(), largest) : count);
    changed |= excessive;
  }
  if (changed) shift.setOperand(1, llvm::ConstantVector::get(limited));
  return changed;
}

struct limit_shift_counts : llvm::PassInfoMixin<limit_shift_counts> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&) {
    bool changed = false;
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (instruction.getOpcode() == llvm::Instruction::AShr) changed |= limit_counts(instruction);
    return changed ? llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>() : llvm::PreservedAnalyses::all();
  }
};

} // namespace
} // namespace falx::detail::shifts

extern "C" LLVM_ATTRIBUTE_WEAK llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx-shifts", "1", [](llvm::PassBuilder& passes) {
            passes.registerOptimizerLastEPCallback([](llvm::ModulePassManager& pipeline, auto...) {
              pipeline.addPass(llvm::createModuleToFunctionPassAdaptor(falx::detail::shifts::limit_shift_counts()));
            });
          }};
}
