// Finds, numbers and inserts the convergence points of one function.
#include "compiler/tangle/tangle.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace falx::detail::tangle {
namespace {

/// The blocks that run when nothing is thrown, in the order of the source.
class source_order {
public:
  explicit source_order(llvm::Function& function) {
    llvm::SetVector<llvm::BasicBlock*> reached;
    reached.insert(&function.getEntryBlock());
    for (std::size_t next = 0; next < reached.size(); ++next)
      for (llvm::BasicBlock* successor : llvm::successors(reached[next]))
        if (!successor->isEHPad()) reached.insert(successor);
    for (llvm::BasicBlock& block : function) {
      if (!reached.contains(&block)) continue;
      m_places[&block] = m_blocks.size();
      m_blocks.push_back(&block);
    }
  }

  const std::vector<llvm::BasicBlock*>& blocks() const { return m_blocks; }
  std::size_t place(const llvm::BasicBlock* block) const { return m_places.lookup(block); }

private:
  std::vector<llvm::BasicBlock*> m_blocks;
  llvm::DenseMap<const llvm::BasicBlock*, std::size_t> m_places;
};

/// A loop as the source has it: a path that ends in `break` is still inside, though it never comes round again.
struct loop {
  std::size_t first = 0;
  std::size_t last = 0;
  llvm::SmallSetVector<llvm::BasicBlock*, 2> latches; ///< the blocks that jump back to `first`
};

/// Inner loops come before the loops around them.
std::vector<loop> find_loops(const source_order& order) {
  llvm::MapVector<llvm::BasicBlock*, loop> by_header;
  for (llvm::BasicBlock* block : order.blocks()) {
    for (llvm::BasicBlock* header : llvm::successors(block)) {
      if (header->isEHPad() || order.place(header) > order.place(block)) continue;
      loop& found = by_header[header];
      found.first = order.place(header);
      found.last = order.place(block);
      found.latches.insert(block);
    }
  }
  std::vector<loop> loops;
  for (auto& [header, found] : by_header) {
    // A condition never jumps further than to the end of its own statement, so all that it skips is in the loop.
    for (std::size_t inside = found.first; inside <= found.last; ++inside) {
      const auto* branch = llvm::dyn_cast<llvm::BranchInst>(order.blocks()[inside]->getTerminator());
      if (branch == nullptr || !branch->isConditional()) continue;
      for (const llvm::BasicBlock* target : llvm::successors(branch))
        if (order.place(target) > found.last) found.last = order.place(target) - 1;
    }
    assert(found.first <= found.last && !found.latches.empty());
    loops.push_back(found);
  }
  std::sort(loops.begin(), loops.end(), [](const loop& a, const loop& b) { return a.first > b.first; });
  return loops;
}

/// The blocks that every lane runs once, before the first branch.
llvm::SmallPtrSet<const llvm::BasicBlock*, 8> straight_start(const llvm::Function& function) {
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> blocks;
  for (const llvm::BasicBlock* block = &function.getEntryBlock(); block != nullptr;) {
    blocks.insert(block);
    const auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(block->getTerminator());
    block = invoke != nullptr ? invoke->getNormalDest() : block->getSingleSuccessor();
    if (block != nullptr && block->getSinglePredecessor() == nullptr) break;
  }
  return blocks;
}

/// A call, or else the end of a loop.
struct convergence_point {
  llvm::CallBase* call;
  const loop* round;
};

/// Inserts the calls of take_turn.
class turn_builder {
public:
  turn_builder(llvm::Function& function, llvm::Value* entering, llvm::Function* take_turn, std::size_t points)
      : m_builder(&function.getEntryBlock(), function.getEntryBlock().begin()), m_take_turn(take_turn),
        m_inside(m_builder.CreateAlloca(entering->getType())),
        m_bits(m_builder.getInt32(static_cast<std::uint32_t>(std::bit_width(points)))) {
    m_builder.CreateStore(entering, m_inside);
    if (llvm::DISubprogram* scope = function.getSubprogram())
      m_location = llvm::DILocation::get(function.getContext(), 0, 0, scope);
  }

  llvm::Value* converge_before(llvm::Instruction* position, std::uint32_t number) {
    m_builder.SetInsertPoint(position);
    m_builder.SetCurrentDebugLocation(m_location);
    llvm::Value* inside = m_builder.CreateAddrSpaceCast(m_inside, m_take_turn->getArg(0)->getType());
    llvm::CallInst* call = m_builder.CreateCall(m_take_turn, {inside, m_builder.getInt32(number), m_bits});
    call->setCallingConv(m_take_turn->getCallingConv());
    return call;
  }

private:
  llvm::IRBuilder<> m_builder;
  llvm::Function* m_take_turn;
  llvm::Value* m_inside;
  llvm::Value* m_bits;
  llvm::DebugLoc m_location;
};

} // namespace

call_masks add_convergence_points(llvm::Function& function, llvm::Value* entering, const convergence_plan& plan) {
  const source_order order(function);
  const std::vector<loop> loops = find_loops(order);
  const auto straight = straight_start(function);
  const auto needs_mask = [&](const convergence_point& at) {
    return at.call != nullptr && plan.targets.contains(callee_of(*at.call));
  };

  call_masks masks;
  std::vector<convergence_point> points;
  std::size_t last_call = 0;
  for (llvm::BasicBlock* block : order.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      const convergence_point at{llvm::dyn_cast<llvm::CallBase>(&instruction), nullptr};
      if (straight.contains(block)) {
        if (needs_mask(at)) masks.emplace_back(at.call, entering);
      } else if (needs_mask(at) || (at.call != nullptr && plan.waiting.contains(callee_of(*at.call)))) {
        points.push_back(at);
        last_call = order.place(block);
      }
    }
    for (const loop& round : loops)
      if (round.last == order.place(block) && last_call >= round.first) points.push_back({nullptr, &round});
  }
  if (std::none_of(points.begin(), points.end(), needs_mask)) return masks;

  turn_builder turns(function, entering, plan.take_turn, points.size());
  for (llvm::BasicBlock* block : order.blocks())
    if (llvm::isa<llvm::ReturnInst>(block->getTerminator())) turns.converge_before(block->getTerminator(), 0);
  std::uint32_t number = 0;
  for (const convergence_point& at : points) {
    llvm::Instruction* position = at.call;
    if (at.round != nullptr)
      position = llvm::SplitBlockPredecessors(order.blocks()[at.round->first], at.round->latches.getArrayRef(), "")
                     ->getTerminator();
    llvm::Value* mask = turns.converge_before(position, ++number);
    if (needs_mask(at)) masks.emplace_back(at.call, mask);
  }
  return masks;
}

} // namespace falx::detail::tangle
