#include "compiler/cpu/widen/short_branches.hpp"

#include "compiler/cpu/analysis/cost.hpp"
#include "compiler/cpu/analysis/lockstep.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::cpu_passes {
namespace {

/// About what a wrong guess costs, for 8 lanes.
constexpr double highest_price = 24;

/// Whether only `before` leads to `side`, and all lanes may as well run it.
bool is_short_side(const BasicBlock& side, const BasicBlock& before, const shape_analysis& shapes,
                   const TargetTransformInfo& target) {
  if (side.getSinglePredecessor() != &before || side.getSingleSuccessor() == nullptr || is_rare(side)) return false;
  double price = 0;
  for (const Instruction& each : drop_end(side)) {
    if (!isSafeToSpeculativelyExecute(&each) || !(is_invariant_read(each) || has_vector_form(each, shapes)))
      return false;
    if (!is_invariant_read(each)) price += vector_price(target, each, 8);
  }
  return price <= highest_price;
}

/// Takes `if (c) A` and `if (c) A else B`.
bool merge_sides(BranchInst& branch, const shape_analysis& shapes, const TargetTransformInfo& target) {
  BasicBlock* before = branch.getParent();
  std::array<BasicBlock*, 2> sides{}; // `before` stands for an empty one
  std::array<BasicBlock*, 2> joins{};
  for (unsigned index = 0; index < 2; ++index) {
    BasicBlock* next = branch.getSuccessor(index);
    const bool is_short = is_short_side(*next, *before, shapes, target);
    sides[index] = is_short ? next : before;
    joins[index] = is_short ? next->getSingleSuccessor() : next;
  }
  BasicBlock* join = joins[0];
  if (join != joins[1] || sides[0] == sides[1] ||
      any_of(join->phis(), [](const PHINode& phi) { return phi.getType()->isStructTy(); }))
    return false;

  for (BasicBlock* side : sides)
    if (side != before) hoistAllInstructionsInto(before, &branch, side);
  IRBuilder<> builder(&branch);
  for (PHINode& phi : join->phis()) {
    Value* either = phi.getIncomingValueForBlock(sides[0]);
    if (Value* other = phi.getIncomingValueForBlock(sides[1]); other != either)
      either = builder.CreateSelect(branch.getCondition(), either, other);
    phi.addIncoming(either, before);
    if (is_contained(sides, before)) phi.removeIncomingValue(before); // the first entry, which is the old one
  }
  builder.CreateBr(join);
  branch.eraseFromParent();
  for (BasicBlock* side : sides)
    if (side != before) DeleteDeadBlock(side, nullptr, true);
  MergeBlockIntoPredecessor(join);
  return true;
}

} // namespace

void merge_short_branches(function_pool& pool, Function& function, lane_set lanes) {
  if (function.hasFnAttribute(Attribute::StrictFP)) return;
  const shape_analysis shapes(function, lanes);
  // Inner ones first. A test on an id goes one way in most vectors.
  SmallVector<WeakVH, 16> branches;
  for (const schedule::step& step : reverse(shapes.order().steps()))
    if (step.block != nullptr && shapes.diverges(*step.block) &&
        !shapes.guess(cast<BranchInst>(step.block->getTerminator())->getCondition()))
      branches.emplace_back(step.block->getTerminator());
  bool changed = false;
  for (Value* branch : branches)
    if (branch != nullptr) changed |= merge_sides(*cast<BranchInst>(branch), shapes, pool.target());
  if (changed) pool.run(pipeline::canonical, function);
}

} // namespace falx::cpu_passes
