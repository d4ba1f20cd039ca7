#include "compiler/cpu/widen/masks.hpp"

#include <llvm/ADT/PostOrderIterator.h>

namespace falx::cpu_passes {
namespace {

bool is_mask(const Value* value) { return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1); }

/// Whether `mask` is made of other masks alone.
bool is_mask_logic(const Instruction* mask) {
  return is_mask(mask) && (isa<PHINode, SelectInst, FreezeInst>(mask) || mask->isBitwiseLogicOp());
}

} // namespace

void keep_masks_wide(Function& function) {
  SmallVector<Instruction*, 32> masks;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
    for (Instruction& instruction : *block)
      if (is_mask(&instruction)) masks.push_back(&instruction);

  IRBuilder<> builder(function.getContext());
  value_map wide;
  const auto widened = [&](Value* mask) {
    return wide.contains(mask) ? wide[mask] : builder.CreateSExt(mask, mask->getType()->getWithNewBitWidth(32));
  };
  // A lane's sign bit is its truth, which these operations keep. Freezing lets a select be an `and` or an `or`.
  const auto widen_logic = [&](Instruction& logic) -> Value* {
    if (isa<PHINode>(logic)) return builder.CreatePHI(logic.getType()->getWithNewBitWidth(32), 2);
    const auto operand = [&](unsigned index) { return widened(logic.getOperand(index)); };
    if (isa<FreezeInst>(logic)) return builder.CreateFreeze(operand(0));
    if (const auto* bitwise = dyn_cast<BinaryOperator>(&logic))
      return builder.CreateBinOp(bitwise->getOpcode(), operand(0), operand(1));
    if (!is_mask(logic.getOperand(0))) return builder.CreateSelect(logic.getOperand(0), operand(1), operand(2));
    Value* test = operand(0);
    Value* if_true = builder.CreateAnd(test, builder.CreateFreeze(operand(1)));
    if (const auto* other = dyn_cast<Constant>(logic.getOperand(2)); other != nullptr && other->isNullValue())
      return if_true;
    return builder.CreateOr(if_true, builder.CreateAnd(builder.CreateNot(test), builder.CreateFreeze(operand(2))));
  };
  for (Instruction* mask : masks) {
    builder.SetInsertPoint(is_mask_logic(mask) ? mask : mask->getNextNode());
    Value* own = is_mask_logic(mask) ? widen_logic(*mask) : widened(mask);
    wide[mask] = own;
  }

  for (Instruction* mask : masks) {
    if (auto* phi = dyn_cast<PHINode>(mask))
      for (const auto [incoming, from] : zip(phi->incoming_values(), phi->blocks())) {
        builder.SetInsertPoint(from->getTerminator());
        cast<PHINode>(wide[mask])->addIncoming(widened(incoming), from);
      }
    for (Use& use : make_early_inc_range(mask->uses())) {
      auto* user = cast<Instruction>(use.getUser());
      if (is_mask_logic(user) || (!is_mask_logic(mask) && user->getParent() == mask->getParent())) continue;
      builder.SetInsertPoint(user);
      use.set(builder.CreateIsNeg(wide[mask]));
    }
  }
  erase_if(masks, std::not_fn(is_mask_logic));
  for (Instruction* logic : masks) logic->replaceAllUsesWith(PoisonValue::get(logic->getType()));
  for (Instruction* logic : masks) logic->eraseFromParent();
}

void convert_masks_by_selecting(Function& function) {
  for (UIToFPInst* conversion : all<UIToFPInst>(function)) {
    if (!is_mask(conversion->getOperand(0))) continue;
    Type* type = conversion->getType();
    conversion->replaceAllUsesWith(
        IRBuilder<>(conversion)
            .CreateSelect(conversion->getOperand(0), ConstantFP::get(type, 1), ConstantFP::get(type, 0)));
    conversion->eraseFromParent();
  }
}

} // namespace falx::cpu_passes
