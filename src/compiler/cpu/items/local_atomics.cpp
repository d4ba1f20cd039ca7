#include "compiler/cpu/items/local_atomics.hpp"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::cpu_passes {
namespace {

/// Atomic still, or the optimiser could delete a loop that waits for ever.
template <class Access> Access* relax(Access* access) {
  access->setAtomic(AtomicOrdering::Monotonic, SyncScope::SingleThread);
  return access;
}

Value* lower_update(IRBuilderBase& builder, AtomicRMWInst& update) {
  Value* old = relax(builder.CreateAlignedLoad(update.getType(), update.getPointerOperand(), update.getAlign()));
  relax(builder.CreateAlignedStore(buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand()),
                                   update.getPointerOperand(), update.getAlign()));
  return old;
}

Value* lower_swap(IRBuilderBase& builder, AtomicCmpXchgInst& swap) {
  Value* old =
      relax(builder.CreateAlignedLoad(swap.getNewValOperand()->getType(), swap.getPointerOperand(), swap.getAlign()));
  Value* is_equal = builder.CreateICmpEQ(old, swap.getCompareOperand());
  relax(builder.CreateAlignedStore(builder.CreateSelect(is_equal, swap.getNewValOperand(), old),
                                   swap.getPointerOperand(), swap.getAlign()));
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(swap.getType()), old, 0), is_equal, 1);
}

} // namespace

void mark_local_atomics(Module& module) {
  Function* marker = module.getFunction("__falx_cpu_one_thread");
  if (marker == nullptr) return;
  for (User* user : make_early_inc_range(marker->users())) {
    auto* call = cast<CallInst>(user);
    // An order that is not a constant yet makes an instruction for each.
    for (User* use : call->users())
      if (auto* access = cast<Instruction>(use); access->isAtomic())
        setAtomicSyncScopeID(access, SyncScope::SingleThread);
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
}

void lower_local_atomics(Module& module) {
  for (Function& function : module)
    for (Instruction* instruction : all(function)) {
      if (!instruction->isAtomic() || getAtomicSyncScopeID(instruction) != SyncScope::SingleThread) continue;
      if (auto* load = dyn_cast<LoadInst>(instruction)) relax(load);
      if (auto* store = dyn_cast<StoreInst>(instruction)) relax(store);
      if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) continue;
      IRBuilder<> builder(instruction);
      builder.setIsFPConstrained(function.hasFnAttribute(Attribute::StrictFP));
      auto* update = dyn_cast<AtomicRMWInst>(instruction);
      instruction->replaceAllUsesWith(update != nullptr ? lower_update(builder, *update)
                                                        : lower_swap(builder, *cast<AtomicCmpXchgInst>(instruction)));
      instruction->eraseFromParent();
    }
}

} // namespace falx::cpu_passes
