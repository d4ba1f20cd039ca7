// Makes one atomic update of those that the lanes of a vector make to one address. It has the effect of theirs, one
// after the other in the order of the lanes.
#include "compiler/cpu/widen/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::cpu_passes {
namespace {

/// In each lane, the sum of the lanes before it.
Value* sums_before(IRBuilderBase& builder, Value* terms, unsigned width) {
  Value* sums = terms;
  for (unsigned distance = 1; distance < width; distance *= 2)
    sums = builder.CreateAdd(sums, builder.CreateShuffleVector(Constant::getNullValue(terms->getType()), sums,
                                                               createSequentialMask(width - distance, width, 0)));
  return builder.CreateSub(sums, terms);
}

} // namespace

Value* widener::emit_joint_update(const AtomicRMWInst& update) {
  Value* holds = m_builder.getTrue();
  premise weakest = premise::none;
  Value* address = first_lane_of_guess(update.getOperand(0), holds, weakest);
  const auto together = [&]() -> Value* {
    const Intrinsic::ID reduction = reduction_of(update.getOperation());
    Value* identity = m_builder.CreateVectorSplat(m_width, getReductionIdentity(reduction, update.getType(), {}));
    Value* terms = m_builder.CreateSelect(m_mask, as_vector(update.getOperand(1)), identity);
    if (!update.getType()->isIntegerTy()) {
      emit_joint_real_sum(update, address, terms);
      return PoisonValue::get(terms->getType());
    }
    Value* old = copy_with(m_builder, update, {address, m_builder.CreateUnaryIntrinsic(reduction, terms)});
    if (update.use_empty()) return PoisonValue::get(terms->getType());
    return m_builder.CreateAdd(m_builder.CreateVectorSplat(m_width, old), sums_before(m_builder, terms, m_width));
  };
  return choose(holds, together, [&] { return lane_by_lane(&update)[0]; });
}

void widener::emit_joint_real_sum(const AtomicRMWInst& update, Value* address, Value* terms) {
  Type* bits = m_builder.getIntNTy(update.getType()->getScalarSizeInBits());
  LoadInst* first = m_builder.CreateAlignedLoad(bits, address, update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());
  BasicBlock* again = new_block();
  BasicBlock* after = new_block();
  m_builder.CreateBr(again);
  m_builder.SetInsertPoint(again);
  PHINode* seen = m_builder.CreatePHI(bits, 2);
  Value* sum = m_builder.CreateFAddReduce(m_builder.CreateBitCast(seen, update.getType()), terms);
  Value* swap = m_builder.CreateAtomicCmpXchg(address, seen, m_builder.CreateBitCast(sum, bits), update.getAlign(),
                                              update.getOrdering(), AtomicOrdering::Monotonic, update.getSyncScopeID());
  seen->addIncoming(first, first->getParent());
  seen->addIncoming(m_builder.CreateExtractValue(swap, 0), again);
  m_builder.CreateCondBr(m_builder.CreateExtractValue(swap, 1), after, again);
  m_builder.SetInsertPoint(after);
}

} // namespace falx::cpu_passes
