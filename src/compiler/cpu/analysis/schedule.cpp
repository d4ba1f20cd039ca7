#include "compiler/cpu/analysis/schedule.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>

namespace falx::cpu_passes {

bool schedule::can_order(Function& function) {
  for (const BasicBlock& block : function)
    if (!isa<BranchInst, ReturnInst, UnreachableInst>(block.getTerminator())) return false;
  const LoopInfo loops{DominatorTree(function)};
  ReversePostOrderTraversal<const Function*> order(&function);
  return !containsIrreducibleCFG<const BasicBlock*>(order, loops);
}

schedule::schedule(Function& function) : m_dominators(function), m_loops(m_dominators) {
  assert(can_order(function));
  for (const BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
    m_topological_rank.try_emplace(block, m_topological_rank.size());
  SmallVector<BasicBlock*, 4> none;
  place(&function.getEntryBlock(), nullptr, none);
  m_steps.emplace_back();
  for (step& each : m_steps) {
    each.pending.resize(m_steps.size());
    if (each.block != nullptr) each.has_lanes_of = find_same_lanes(each.block);
  }
}

/// The nearest dominator in the same loop, if no edge between the two leads past `block`.
std::optional<unsigned> schedule::find_same_lanes(const BasicBlock* block) const {
  if (block->isEntryBlock() || m_loops.isLoopHeader(block) || is_fatal(block)) return std::nullopt;
  const DomTreeNode* above = m_dominators.getNode(block)->getIDom();
  while (above != nullptr && m_loops.getLoopFor(above->getBlock()) != m_loops.getLoopFor(block))
    above = above->getIDom();
  if (above == nullptr) return std::nullopt;
  const unsigned first = step_of(above->getBlock());
  const unsigned own = step_of(block);
  for (const step& between : steps().slice(first, own - first)) {
    if (between.block == nullptr) continue;
    const auto leads_past = [&](const BasicBlock* next) {
      return !is_fatal(next) && target(between.block, next) > own;
    };
    if (isa<ReturnInst>(between.block->getTerminator()) || any_of(successors(between.block), leads_past))
      return std::nullopt;
  }
  return first;
}

/// Numbers `block` and those it dominates, but for the ones that are not in `open_loop`: they go to `outside`.
void schedule::place(BasicBlock* block, const Loop* open_loop, SmallVectorImpl<BasicBlock*>& outside) {
  if (open_loop != nullptr && !open_loop->contains(block)) return outside.push_back(block);
  m_step_of_block[block] = m_steps.size();
  m_steps.emplace_back().block = block;
  SmallVector<BasicBlock*, 4> dominated;
  for (const DomTreeNode* child : m_dominators.getNode(block)->children()) dominated.push_back(child->getBlock());
  if (m_loops.isLoopHeader(block)) {
    const Loop* loop = m_loops.getLoopFor(block);
    place_all(std::exchange(dominated, {}), loop, dominated);
    m_step_of_loop_end[loop] = m_steps.size();
    m_steps.emplace_back().repeats = loop;
  }
  place_all(dominated, open_loop, outside);
}

void schedule::place_all(SmallVector<BasicBlock*, 4> blocks, const Loop* open_loop,
                         SmallVectorImpl<BasicBlock*>& outside) {
  sort(blocks, [&](BasicBlock* a, BasicBlock* b) { return m_topological_rank[a] < m_topological_rank[b]; });
  for (BasicBlock* block : blocks) place(block, open_loop, outside);
}

SmallVector<const BasicBlock*, 4> schedule::blocks_ahead_of_parked_lanes(const BasicBlock* block) const {
  SmallVector<const BasicBlock*, 4> blocks;
  for (const unsigned index : pending(block).set_bits())
    if (const step& parked = m_steps[index]; index != last_step())
      blocks.push_back(parked.repeats != nullptr ? parked.repeats->getHeader() : parked.block);
  return blocks;
}

unsigned schedule::target(const BasicBlock* from, const BasicBlock* to) const {
  const Loop* loop = m_loops.getLoopFor(to);
  const bool is_back_edge = loop != nullptr && loop->getHeader() == to && loop->contains(from);
  const unsigned found = is_back_edge ? m_step_of_loop_end.lookup(loop) : step_of(to);
  assert(found > step_of(from) && "lanes wait only at later steps");
  return found;
}

bool schedule::update(function_ref<bool(const BasicBlock&)> diverges) {
  bool grown = false;
  const auto add_pending = [&](unsigned index, const BitVector& more) {
    grown |= more.test(m_steps[index].pending);
    m_steps[index].pending |= more;
  };
  const auto go_on = [&](BitVector waiting) {
    const int next = waiting.find_first();
    if (next >= 0) add_pending(next, waiting.reset(next));
  };
  for (const step& each : m_steps) {
    go_on(each.pending); // if no lane has come here
    if (each.repeats != nullptr) add_pending(step_of(each.repeats->getHeader()), each.pending);
    if (each.block == nullptr) continue;
    BitVector waiting = each.pending;
    if (isa<ReturnInst>(each.block->getTerminator())) waiting.set(last_step());
    const bool splits = diverges(*each.block);
    for (const BasicBlock* next : successors(each.block)) {
      if (is_fatal(next)) continue;
      if (splits)
        waiting.set(target(each.block, next));
      else
        go_on(BitVector(each.pending).set(target(each.block, next)));
    }
    go_on(waiting);
  }
  return grown;
}

} // namespace falx::cpu_passes
