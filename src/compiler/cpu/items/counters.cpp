#include "compiler/cpu/items/counters.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::cpu_passes {
namespace {

/// The extension that gives `value` from the low half of `wide`, if there is one.
std::optional<Instruction::CastOps> extension_of_low_half(const Value* value, const Value* wide) {
  using namespace PatternMatch;
  if (match(value, m_AShr(m_Shl(m_Specific(wide), m_SpecificInt(32)), m_SpecificInt(32)))) return Instruction::SExt;
  if (match(value, m_And(m_Specific(wide), m_SpecificInt(0xffff'ffff)))) return Instruction::ZExt;
  return std::nullopt;
}

void replace_low_halves(Instruction& wide, Value* low) {
  for (Instruction* each : all(*wide.getFunction())) {
    if (const auto extension = extension_of_low_half(each, &wide))
      each->replaceAllUsesWith(IRBuilder<>(each).CreateCast(*extension, low, wide.getType()));
    else if (isa<TruncInst>(each) && each->getOperand(0) == &wide && each->getType() == low->getType())
      each->replaceAllUsesWith(low);
  }
}

/// If `counter` goes on as its own low half plus a step, along its edge number `back`.
void narrow(PHINode& counter, unsigned back) {
  auto* next = dyn_cast<BinaryOperator>(counter.getIncomingValue(back));
  if (next == nullptr || next->getOpcode() != Instruction::Add) return;
  const auto* own = find_if(next->operands(), [&](const Value* each) { return extension_of_low_half(each, &counter); });
  if (own == next->op_end() || counter.getIncomingValue(1 - back) == next ||
      counter.getIncomingValue(1 - back) == counter.getIncomingBlock(1 - back)->getTerminator())
    return;

  IRBuilder<> builder(&counter);
  Type* half = builder.getInt32Ty();
  PHINode* low = builder.CreatePHI(half, 2);
  builder.SetInsertPoint(next);
  Value* low_next = builder.CreateAdd(low, builder.CreateTrunc(next->getOperand(1 - own->getOperandNo()), half));
  builder.SetInsertPoint(counter.getIncomingBlock(1 - back)->getTerminator());
  Value* start = builder.CreateTrunc(counter.getIncomingValue(1 - back), half);
  for (unsigned edge = 0; edge < 2; ++edge)
    low->addIncoming(edge == back ? low_next : start, counter.getIncomingBlock(edge));
  replace_low_halves(counter, low);
  replace_low_halves(*next, low_next);
}

} // namespace

void narrow_counters(Function& function) {
  for (PHINode* phi : all<PHINode>(function))
    if (phi->getType()->isIntegerTy(64) && phi->getNumIncomingValues() == 2)
      for (unsigned back = 0; back < 2; ++back) narrow(*phi, back);
}

} // namespace falx::cpu_passes
