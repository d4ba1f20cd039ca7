#include "compiler/cpu/regions/cuts.hpp"

#include "compiler/cpu/analysis/communication.hpp"
#include "compiler/cpu/analysis/shapes.hpp"

#include <llvm/ADT/SetVector.h>

namespace falx::cpu_passes {
namespace {

bool is_barrier(const Instruction& instruction) { return calls(&instruction, pseudo::group_barrier); }

unsigned collective_index(const Instruction& call) { return cast<ConstantInt>(call.getOperand(0))->getZExtValue(); }

bool has_barrier(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) { return any_of(*block, is_barrier); });
}

bool only_returns(const BasicBlock* block) {
  for (unsigned hops = 0; block != nullptr && hops < 4; ++hops, block = block->getSingleSuccessor()) {
    if (!block->getFirstNonPHIIt()->isTerminator()) return false;
    if (isa<ReturnInst>(block->getTerminator())) return true;
  }
  return false;
}

/// Whether every item that has not returned comes to `block` if one does.
bool is_reached_together(const BasicBlock* block, const schedule& order) {
  return all_of(order.pending(block).set_bits(),
                [&](unsigned step) { return step == order.last_step() || only_returns(order.steps()[step].block); });
}

/// `for (i = id; ...; i += step)` becomes `id + n` with a uniform n, so that i needs no array and keeps its stride.
void separate_uniform_steps(const Loop& loop, const shape_analysis& shapes) {
  BasicBlock* header = loop.getHeader();
  for (PHINode* phi : to_vector(make_pointer_range(header->phis()))) {
    auto* next = dyn_cast<Instruction>(phi->getIncomingValueForBlock(loop.getLoopLatch()));
    if (shapes.is_uniform(phi) || next == nullptr || next->getNumOperands() != 2) continue;
    auto* address = dyn_cast<GetElementPtrInst>(next);
    const unsigned own = next->getOperand(0) == phi ? 0 : 1;
    Value* step = next->getOperand(1 - own);
    if ((address == nullptr && next->getOpcode() != Instruction::Add) || next->getOperand(own) != phi ||
        !shapes.is_uniform(step) || (address != nullptr && (own != 0 || !step->getType()->isIntegerTy(64))))
      continue;
    PHINode* distance = PHINode::Create(step->getType(), 2, "", header->begin());
    distance->addIncoming(Constant::getNullValue(step->getType()), loop.getLoopPreheader());
    distance->addIncoming(IRBuilder<>(next).CreateAdd(distance, step), loop.getLoopLatch());
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    Value* start = phi->getIncomingValueForBlock(loop.getLoopPreheader());
    phi->replaceAllUsesWith(address != nullptr ? builder.CreateGEP(address->getSourceElementType(), start, distance)
                                               : builder.CreateAdd(start, distance));
  }
}

/// Cuts at the start and the ends of a loop keep its body in one region of its own, which may then have a guard.
void cut_around_loops(Function& whole) {
  const shape_analysis shapes(whole, {lane_set::layout::work_group});
  const auto loops = shapes.order().loops().getLoopsInPreorder();
  // A cut that the source does not have could stop an item while it holds a lock.
  if (any_of(loops, [](const Loop* loop) { return !has_barrier(*loop) && may_wait(*loop); })) return;
  SetVector<BasicBlock*> places;
  for (const Loop* loop : loops) {
    if (!loop->isLoopSimplifyForm() || shapes.is_in_uneven_loop(loop->getHeader()) || !has_barrier(*loop)) continue;
    separate_uniform_steps(*loop, shapes);
    SmallVector<BasicBlock*, 4> exits;
    loop->getUniqueExitBlocks(exits);
    places.insert(loop->getHeader());
    places.insert_range(exits);
  }
  for (BasicBlock* block : places) {
    if (schedule::is_fatal(block) || !is_reached_together(block, shapes.order())) continue;
    IRBuilder<> builder(block, block->getFirstInsertionPt());
    call_by_name(builder, pseudo::group_barrier, builder.getVoidTy(), builder.getInt32(0));
  }
}

/// Whether no item touches memory between `barrier` and the next one, or the kernel's end.
bool orders_nothing(const Instruction& barrier) {
  SetVector<const Instruction*> starts;
  starts.insert(barrier.getNextNode());
  for (std::size_t index = 0; index < starts.size(); ++index)
    for (const Instruction* each = starts[index]; each != nullptr && !is_barrier(*each); each = each->getNextNode()) {
      if (each->mayReadOrWriteMemory() && !is_invariant_read(*each)) return false;
      if (each->isTerminator())
        for (const BasicBlock* next : successors(each)) starts.insert(&next->front());
    }
  return true;
}

} // namespace

refusal place_cuts(function_pool& pool, Function& whole, SmallVectorImpl<cut>& cuts) {
  if (none_of(all(whole), [](const Instruction* each) { return is_barrier(*each); })) return std::nullopt;
  pool.run(pipeline::canonical, whole);
  if (!schedule::can_order(whole)) return "it has barriers and a computed goto";
  cut_around_loops(whole);
  for (Instruction* instruction : all(whole))
    if (is_barrier(*instruction) && collective_index(*instruction) == 0 && orders_nothing(*instruction))
      instruction->eraseFromParent();
  for (Instruction* instruction : all(whole))
    if (is_barrier(*instruction))
      cuts.push_back({instruction->getParent()->splitBasicBlock(instruction), collective_index(*instruction)});
  if (cuts.size() + 1 >= protocol::no_region) return "it has too many barriers";
  return std::nullopt;
}

} // namespace falx::cpu_passes
