#include "compiler/cpu/analysis/communication.hpp"

#include "compiler/cpu/items/collectives.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::cpu_passes {
namespace {

/// flatten() inlines every function with an atomic or volatile read, so of the calls only assembly could hide one.
bool is_for_communication(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return instruction.isAtomic() || instruction.isVolatile() || (call != nullptr && call->isInlineAsm());
}

bool observes_others(const Instruction& instruction) {
  return is_for_communication(instruction) && instruction.mayReadFromMemory() && !instruction.use_empty();
}

bool signals_others(const Instruction& instruction) {
  const bool is_opaque =
      isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) && !is_lane_collective(&instruction);
  return (is_for_communication(instruction) || is_opaque) && !isa<LoadInst>(instruction) &&
         instruction.mayWriteToMemory();
}

/// Whether plain reads after `instruction` may see what other items have written.
bool acquires(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return isAcquireOrStronger(load->getOrdering());
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) return isAcquireOrStronger(update->getOrdering());
  if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isAcquireOrStronger(swap->getMergedOrdering());
  return isa<FenceInst>(instruction);
}

/// Follows what a loop learns from other items through values, branches and memory.
class influence {
public:
  explicit influence(const Loop& loop) : m_loop(loop) {
    for (const BasicBlock* block : loop.blocks())
      for (const Instruction& instruction : *block) {
        if (observes_others(instruction)) m_reached.insert(&instruction);
        if (acquires(instruction)) reach_reads();
      }
  }

  bool reaches_an_exit() {
    for (std::size_t next = 0; next < m_reached.size(); ++next) {
      const Instruction& each = *m_reached[next];
      if (!m_loop.contains(&each)) continue;
      for (const User* user : each.users()) m_reached.insert(cast<Instruction>(user));
      if (each.mayWriteToMemory() && !is_for_communication(each)) reach_reads();
      if (!each.isTerminator() || each.getNumSuccessors() < 2) continue;
      if (m_loop.isLoopExiting(each.getParent())) return true;
      reach_what_it_controls(each);
    }
    return false;
  }

private:
  void reach_reads() {
    if (std::exchange(m_has_reached_reads, true)) return;
    for (const BasicBlock* block : m_loop.blocks())
      for (const Instruction& instruction : *block)
        if (instruction.mayReadFromMemory() && !is_invariant_read(instruction)) m_reached.insert(&instruction);
  }

  /// All from `branch` to where its paths have joined again.
  void reach_what_it_controls(const Instruction& branch) {
    if (!m_post_dominators) m_post_dominators.emplace(*m_loop.getHeader()->getParent());
    const BasicBlock* join = m_post_dominators->getNode(branch.getParent())->getIDom()->getBlock();
    SetVector<const BasicBlock*> blocks(from_range, successors(&branch));
    for (std::size_t next = 0; next < blocks.size(); ++next) {
      const BasicBlock* block = blocks[next];
      for (const Instruction& instruction : *block)
        if (block != join || isa<PHINode>(instruction)) m_reached.insert(&instruction);
      if (block != join && m_loop.contains(block)) blocks.insert_range(successors(block));
    }
  }

  const Loop& m_loop;
  SetVector<const Instruction*> m_reached;
  bool m_has_reached_reads = false;
  std::optional<PostDominatorTree> m_post_dominators;
};

/// Whether the loop ends when `swap` succeeds, and makes no round without trying it.
bool repeats_only_after_failure(const Loop& loop, const AtomicCmpXchgInst& swap, const DominatorTree& dominators) {
  using namespace PatternMatch;
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch == nullptr || branch->isUnconditional() || !dominators.dominates(block, loop.getLoopLatch()))
      return false;
    return any_of(swap.users(), [&](const User* succeeded) {
      if (!match(succeeded, m_ExtractValue<1>(m_Value()))) return false;
      const auto taken = isImpliedCondition(succeeded, branch->getCondition(), swap.getDataLayout());
      return taken && !loop.contains(branch->getSuccessor(*taken ? 0 : 1));
    });
  });
}

/// Whether `swap` expects, after a failure, the very bits that it has last seen at its address.
bool expects_what_it_saw(const Loop& loop, const AtomicCmpXchgInst& swap) {
  using namespace PatternMatch;
  const Value* value = swap.getCompareOperand();
  bool has_gone_round = false;
  while (value != &swap) {
    const Value* inner = nullptr;
    const auto* phi = dyn_cast<PHINode>(value);
    if (phi != nullptr && phi->getParent() == loop.getHeader() && !std::exchange(has_gone_round, true))
      value = phi->getIncomingValueForBlock(loop.getLoopLatch());
    else if (match(value, m_CombineOr(m_BitCast(m_Value(inner)), m_ExtractValue<0>(m_Value(inner)))) ||
             match(value, m_CombineOr(m_IntToPtr(m_Value(inner)), m_PtrToInt(m_Value(inner)))) ||
             match(value, m_Select(m_ExtractValue<1>(m_Specific(&swap)), m_Value(), m_Value(inner))))
      value = inner;
    else
      break;
  }
  const auto* load = dyn_cast<LoadInst>(value);
  return value == &swap ||
         (load != nullptr && loop.contains(load) && load->getPointerOperand() == swap.getPointerOperand());
}

/// A lock-free update: it goes round again only if another item has changed the word since, so it waits for no one.
bool is_lock_free_update(const Loop& loop) {
  if (!loop.isInnermost() || loop.getLoopLatch() == nullptr) return false;
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block)
      if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
        return loop.isLoopInvariant(swap->getPointerOperand()) && expects_what_it_saw(loop, *swap) &&
               repeats_only_after_failure(loop, *swap, DominatorTree(*loop.getHeader()->getParent()));
  return false;
}

} // namespace

DenseSet<const Instruction*> find_synchronized_reads(Function& function) {
  SetVector<const Instruction*> reached;
  for (const Instruction* instruction : all(function))
    if (observes_others(*instruction)) reached.insert(instruction);
  DenseSet<const Instruction*> reads;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Instruction* each = reached[next];
    if (calls(each, pseudo::group_barrier)) continue;
    if (each->mayReadFromMemory() && !is_invariant_read(*each)) reads.insert(each);
    if (!each->isTerminator())
      reached.insert(each->getNextNode());
    else
      for (const BasicBlock* after : successors(each)) reached.insert(&after->front());
  }
  return reads;
}

bool may_wait(const Loop& loop) { return influence(loop).reaches_an_exit() && !is_lock_free_update(loop); }

bool may_deadlock(const schedule& order) {
  const auto may_signal = [](const BasicBlock* first) {
    return any_of(depth_first(first), [](const BasicBlock* block) { return any_of(*block, signals_others); });
  };
  return any_of(order.loops().getLoopsInPreorder(), [&](const Loop* loop) {
    return may_wait(*loop) && any_of(order.blocks_ahead_of_parked_lanes(loop->getHeader()), may_signal);
  });
}

} // namespace falx::cpu_passes
