#include "compiler/cpu/widen/reconverge.hpp"

#include "compiler/cpu/analysis/arrivals.hpp"
#include "compiler/cpu/items/collectives.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::cpu_passes {
namespace {

/// The new paths break the dominance of definitions, so values pass through the stack until they are promoted again.
void demote_values(ArrayRef<BasicBlock*> blocks) {
  SmallVector<Instruction*, 32> values;
  SmallVector<PHINode*, 16> phis;
  for (BasicBlock* block : blocks)
    for (Instruction& instruction : *block) {
      if (instruction.isUsedOutsideOfBlock(block) || any_of(instruction.users(), IsaPred<PHINode>))
        values.push_back(&instruction);
      if (auto* phi = dyn_cast<PHINode>(&instruction)) phis.push_back(phi);
    }
  for (Instruction* value : values) DemoteRegToStack(*value);
  for (PHINode* phi : phis) DemotePHIToStack(phi);
}

void add_dispatch_loop(const Loop& loop) {
  BasicBlock* header = loop.getHeader();
  BasicBlock* preheader = loop.getLoopPreheader();
  SmallVector<BasicBlock*, 16> blocks(loop.blocks());
  SmallVector<BasicBlock*, 4> collectives;
  for (std::size_t next = 0; next < blocks.size(); ++next) {
    // A block that was split off begins with its own collective.
    const auto from = std::next(blocks[next]->begin(), is_contained(collectives, blocks[next]) ? 1 : 0);
    const auto barrier =
        std::find_if(from, blocks[next]->end(), [](const Instruction& each) { return is_for_whole_sub_group(&each); });
    if (barrier != blocks[next]->end())
      blocks.push_back(collectives.emplace_back(blocks[next]->splitBasicBlock(barrier)));
  }
  demote_values(blocks);

  const auto new_block = [&] { return BasicBlock::Create(header->getContext(), "", header->getParent()); };
  BasicBlock* top = new_block();
  BasicBlock* again = new_block();
  IRBuilder<> builder(again);
  PHINode* reached = builder.CreatePHI(builder.getInt32Ty(), collectives.size());
  builder.CreateBr(top);
  builder.SetInsertPoint(top);
  PHINode* place = builder.CreatePHI(builder.getInt32Ty(), 2);
  place->addIncoming(builder.getInt32(0), preheader);
  place->addIncoming(reached, again);
  preheader->getTerminator()->replaceSuccessorWith(header, top);
  SwitchInst* dispatch = builder.CreateSwitch(place, header);
  for (const auto [index, collective] : enumerate(collectives)) {
    BasicBlock* before = collective->getSinglePredecessor();
    before->getTerminator()->replaceSuccessorWith(collective, again);
    reached->addIncoming(builder.getInt32(index + 1), before);
    dispatch->addCase(builder.getInt32(index + 1), collective);
  }
}

/// Sets of lanes make different numbers of calls, so a round would not bring the members of each together.
bool has_partial_collective(const BasicBlock* block) {
  return any_of(make_pointer_range(*block), [](const Instruction* each) {
    return calls(each, symbol::gather) || (calls(each, pseudo::lane_barrier) && !is_for_whole_sub_group(each));
  });
}

} // namespace

refusal reconverge_at_collectives(function_pool& pool, Function& function, lane_set lanes) {
  constexpr StringLiteral unproven = "its lanes may reach a collective in different rounds of a loop";
  const shape_analysis shapes(function, lanes);
  SetVector<const Loop*> loops;
  for (const CallInst* call : all<CallInst>(function)) {
    if (!calls(call, pseudo::lane_barrier)) continue;
    const late_lanes late = find_late_lanes(*call, shapes.order());
    if (late == late_lanes::unrolled_copy) return unproven.str();
    if (late == late_lanes::same_call)
      loops.insert(shapes.order().loops().getLoopFor(call->getParent())->getOutermostLoop());
  }
  if (loops.empty()) return std::nullopt;
  for (const Loop* loop : loops) {
    if (any_of(loop->blocks(), has_partial_collective)) return unproven.str();
    add_dispatch_loop(*loop);
  }
  pool.run(pipeline::promote_only, function);
  pool.run(pipeline::canonical, function);
  return std::nullopt;
}

} // namespace falx::cpu_passes
