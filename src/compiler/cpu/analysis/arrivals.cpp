#include "compiler/cpu/analysis/arrivals.hpp"

#include "compiler/cpu/items/collectives.hpp"

#include <llvm/ADT/SetVector.h>

namespace falx::cpu_passes {
namespace {

/// Whether a member of `barrier` can pass `other` only together with all members.
bool holds_all_members(const CallInst& barrier, const Instruction& other) {
  if (calls(&barrier, pseudo::group_barrier)) return calls(&other, pseudo::group_barrier);
  return is_for_whole_sub_group(&other) ||
         (calls(&other, pseudo::lane_barrier) && other.getOperand(0) == barrier.getOperand(0));
}

} // namespace

bool is_for_whole_sub_group(const Value* barrier) {
  if (!calls(barrier, pseudo::lane_barrier)) return false;
  const auto* mask = dyn_cast<Constant>(cast<CallInst>(barrier)->getArgOperand(0));
  return mask != nullptr && mask->isAllOnesValue();
}

late_lanes find_late_lanes(const CallInst& barrier, const schedule& order) {
  const Attribute site = barrier.getFnAttr(site_mark);
  if (!site.isValid() && order.loops().getLoopFor(barrier.getParent()) == nullptr) return late_lanes::none;
  // Lanes that come to the block together stay together to its end.
  for (const Instruction* earlier = barrier.getPrevNode(); earlier != nullptr; earlier = earlier->getPrevNode())
    if (holds_all_members(barrier, *earlier)) return late_lanes::none;

  late_lanes found = late_lanes::none;
  SetVector<const BasicBlock*> blocks(from_range, order.blocks_ahead_of_parked_lanes(barrier.getParent()));
  for (std::size_t next = 0; next < blocks.size(); ++next) {
    const BasicBlock* block = blocks[next];
    const auto first = find_if(*block, [&](const Instruction& each) { return holds_all_members(barrier, each); });
    if (first == block->end())
      blocks.insert_range(successors(block));
    else if (&*first == &barrier)
      found = late_lanes::same_call;
    else if (site.isValid() && cast<CallInst>(*first).getFnAttr(site_mark) == site &&
             calls(&barrier, pseudo::lane_barrier))
      return late_lanes::unrolled_copy;
  }
  return found;
}

void mark_conditional_barriers(const Loop& loop, const DominatorTree& dominators) {
  thread_local unsigned marks = 0;
  if (loop.getLoopLatch() == nullptr) return;
  for (BasicBlock* block : loop.blocks()) {
    if (dominators.dominates(block, loop.getLoopLatch())) continue;
    for (Instruction& instruction : *block)
      if (auto* call = dyn_cast<CallBase>(&instruction);
          call != nullptr && call->isConvergent() && !call->hasFnAttr(site_mark))
        call->addFnAttr(Attribute::get(call->getContext(), site_mark, std::to_string(++marks)));
  }
}

} // namespace falx::cpu_passes
