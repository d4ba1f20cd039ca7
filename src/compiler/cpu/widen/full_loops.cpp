#include "compiler/cpu/widen/full_loops.hpp"

#include "compiler/cpu/items/collectives.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::cpu_passes {
namespace {

/// An innermost loop that is left only from its end, by comparing an id with a uniform value.
bool counts_from_an_id(const Loop& loop, const shape_analysis& shapes) {
  constexpr std::size_t largest = 200;
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch() ||
      !shapes.diverges(*loop.getLoopLatch()))
    return false;
  std::size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) {
    if (any_of(make_pointer_range(*block), is_lane_collective)) return false;
    size += block->size();
  }
  return size <= largest && shapes.guess(cast<BranchInst>(loop.getLoopLatch()->getTerminator())->getCondition()) == 0;
}

void add_full_loop(Function& function, const Loop& loop) {
  BasicBlock* header = loop.getHeader();
  BasicBlock* latch = loop.getLoopLatch();
  BasicBlock* preheader = loop.getLoopPreheader();
  BasicBlock* exit = loop.getExitBlock();
  ValueToValueMapTy copies;
  SmallVector<BasicBlock*, 8> blocks;
  for (BasicBlock* block : loop.blocks())
    copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", &function));
  remapInstructionsInBlocks(blocks, copies);
  const auto copy_of = [&](Value* value) {
    return copies.count(value) != 0 ? static_cast<Value*>(copies[value]) : value;
  };
  auto* full_header = cast<BasicBlock>(copies[header]);
  preheader->getTerminator()->replaceSuccessorWith(header, full_header);

  // The copy's own test moves behind the new one, and leads into the original loop or past it.
  auto* own_test = cast<BranchInst>(cast<BasicBlock>(copies[latch])->getTerminator());
  IRBuilder<> builder(own_test);
  Value* repeats = own_test->getCondition();
  if (own_test->getSuccessor(0) == exit) repeats = builder.CreateNot(repeats);
  BasicBlock* parting = BasicBlock::Create(function.getContext(), "", &function);
  builder.CreateCondBr(call_by_name(builder, all_lanes_agree, builder.getInt1Ty(), repeats), full_header, parting);
  own_test->eraseFromParent();
  BranchInst::Create(header, exit, repeats, parting);
  for (PHINode& phi : header->phis()) {
    phi.setIncomingValueForBlock(preheader, copy_of(phi.getIncomingValueForBlock(latch)));
    phi.replaceIncomingBlockWith(preheader, parting);
  }
  for (PHINode& phi : exit->phis()) phi.addIncoming(copy_of(phi.getIncomingValueForBlock(latch)), parting);
}

} // namespace

bool add_full_loops(Function& function, const shape_analysis& shapes) {
  auto loops = shapes.order().loops().getLoopsInPreorder();
  erase_if(loops, [&](const Loop* loop) { return !counts_from_an_id(*loop, shapes); });
  for (const Loop* loop : loops) add_full_loop(function, *loop);
  return !loops.empty();
}

} // namespace falx::cpu_passes
