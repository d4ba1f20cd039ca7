// The order in which a vector of items runs the blocks of a function.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace falx::cpu_passes {

/// Blocks are numbered as steps, in topological order and with each loop in one piece. The vector always runs the
/// lowest step at which some lane waits. Knowing at which steps lanes may wait meanwhile tells which branches stay
/// branches, which blocks need a mask, and which phis mix values: this is the partial linearisation of Moll and Hack
/// (PLDI 2018), with a step for each loop's back edge.
class schedule {
public:
  struct step {
    BasicBlock* block = nullptr;   ///< null for the last step, which returns, and for the end of a loop
    const Loop* repeats = nullptr; ///< for the end of a loop
    /// An earlier step of the same round whose lanes all come here, and no others.
    std::optional<unsigned> has_lanes_of;
    BitVector pending; ///< the later steps at which other lanes may be waiting
  };

  /// Whether the control flow of `function` is reducible and has no terminator but br, ret and unreachable.
  static bool can_order(Function& function);

  explicit schedule(Function& function);

  /// Takes account of the branches that diverge. Whether any `pending` has grown.
  bool update(function_ref<bool(const BasicBlock&)> diverges);

  ArrayRef<step> steps() const { return m_steps; }
  const LoopInfo& loops() const { return m_loops; }
  unsigned step_of(const BasicBlock* block) const { return m_step_of_block.lookup(block); }
  unsigned last_step() const { return m_steps.size() - 1; }
  const BitVector& pending(const BasicBlock* block) const { return m_steps[step_of(block)].pending; }

  /// The blocks with which the lanes go on that may be waiting while `block` runs.
  SmallVector<const BasicBlock*, 4> blocks_ahead_of_parked_lanes(const BasicBlock* block) const;

  /// The step at which lanes that take an edge wait.
  unsigned target(const BasicBlock* from, const BasicBlock* to) const;

  /// Whether other lanes may already be waiting where that edge leads.
  bool joins(const BasicBlock* from, const BasicBlock* to) const { return pending(from).test(target(from, to)); }

  /// A block that ends the kernel runs as soon as a lane reaches it, so no lane ever waits there.
  static bool is_fatal(const BasicBlock* block) { return isa<UnreachableInst>(block->getTerminator()); }

private:
  std::optional<unsigned> find_same_lanes(const BasicBlock* block) const;
  void place(BasicBlock* block, const Loop* open_loop, SmallVectorImpl<BasicBlock*>& outside);
  void place_all(SmallVector<BasicBlock*, 4> blocks, const Loop* open_loop, SmallVectorImpl<BasicBlock*>& outside);

  DominatorTree m_dominators;
  LoopInfo m_loops;
  DenseMap<const BasicBlock*, unsigned> m_topological_rank;
  SmallVector<step, 16> m_steps;
  DenseMap<const BasicBlock*, unsigned> m_step_of_block;
  DenseMap<const Loop*, unsigned> m_step_of_loop_end;
};

} // namespace falx::cpu_passes
