#include "compiler/cpu/analysis/cost.hpp"

#include "compiler/cpu/analysis/lockstep.hpp"
#include "compiler/cpu/widen/vector_math.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace falx::cpu_passes {
namespace {

constexpr double iterations_per_loop = 16;
constexpr double idle_lane_penalty = 1.5; ///< in a loop that lanes leave at different times

/// A loop in which neighbouring items read neighbouring elements takes one item to a new cache line each time round.
bool walks_down_a_column(const Instruction& instruction, const shape_analysis& shapes) {
  const Loop* loop = shapes.order().loops().getLoopFor(instruction.getParent());
  const Value* address = getLoadStorePointerOperand(&instruction);
  return loop != nullptr && address != nullptr && !loop->isLoopInvariant(address) && shapes.guess(address) > 0 &&
         shapes.guess(address) <= 8;
}

double scalar_cost(const Instruction& instruction, const shape_analysis& shapes) {
  if (isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst, TruncInst, BitCastInst, FreezeInst, AllocaInst>(
          instruction) ||
      is_invariant_read(instruction))
    return 0;
  if (walks_down_a_column(instruction, shapes)) return 10;
  if (const auto* branch = dyn_cast<BranchInst>(&instruction))
    return branch->isUnconditional() ? 0 : (shapes.diverges(*branch->getParent()) ? 3 : 1);
  if (is_adopted_math(&instruction) || instruction.getOpcode() == Instruction::FRem) return 40;
  if (instruction.isIntDivRem()) return isa<Constant>(instruction.getOperand(1)) ? 3 : 16;
  if (instruction.getOpcode() == Instruction::FDiv || calls(&instruction, "llvm.sqrt.")) return 10;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread ? 5 : 30;
  if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) return 20;
  // A sum that is carried round a loop waits for its previous addition.
  const bool is_carried =
      instruction.getType()->isFloatingPointTy() && any_of(instruction.operands(), IsaPred<PHINode>);
  return is_carried ? 4 : 1;
}

/// How many registers the widest operand or result fills.
double registers(const Instruction& instruction, unsigned width) {
  unsigned bits = 32;
  for (const Value* each : instruction.operands())
    if (each->getType()->isIntegerTy() || each->getType()->isFloatingPointTy())
      bits = std::max(bits, each->getType()->getScalarSizeInBits());
  bits = std::max(bits, instruction.getType()->getScalarSizeInBits());
  return std::max(1.0, static_cast<double>(bits) * width / vector_bits(*instruction.getFunction()));
}

struct vector_cost {
  double whole = 0;
  double per_lane = 0;
};

vector_cost access_cost(const Instruction& access, const shape_analysis& shapes) {
  const Value* address = getLoadStorePointerOperand(&access);
  const bool masked = shapes.is_masked(access.getParent());
  const double test = shapes.of(address) ? 0 : 3;
  const double parts = registers(access, shapes.lanes().width);
  switch (classify_access(access, shapes.guess(address), masked)) {
  case access_kind::uniform: return {test + 1};
  case access_kind::contiguous: return {test + (parts * (masked && isa<StoreInst>(access) ? 6 : 1))};
  case access_kind::interleaved: return {test + (parts * 6)};
  case access_kind::scattered: break;
  }
  return {0, masked ? 3.5 : 2.5};
}

vector_cost widened_cost(const Instruction& instruction, const shape_analysis& shapes) {
  const double scalar = scalar_cost(instruction, shapes);
  const double parts = registers(instruction, shapes.lanes().width);
  if (shapes.of(&instruction)) return {scalar};
  if (isa<BranchInst>(instruction)) return {3 + parts};
  if (isa<PHINode>(instruction)) return {parts / 2};
  if (shapes.has_one_lane(*instruction.getParent())) return {scalar + 2};
  if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic()) return access_cost(instruction, shapes);
  if (!has_vector_form(instruction, shapes)) return {0, scalar + 2};
  const unsigned bits = instruction.getType()->getScalarSizeInBits();
  if (bits > 64 || instruction.getOpcode() == Instruction::FRem || (bits == 64 && instruction.isIntDivRem()))
    return {0, scalar + 3};
  if (instruction.isIntDivRem()) return {parts * scalar * 2};
  if (bits == 64 && instruction.getOpcode() == Instruction::Mul) return {parts * 3};
  return {parts * scalar};
}

} // namespace

cost_per_item estimate_cost(Function& function, const shape_analysis& shapes) {
  const schedule& order = shapes.order();
  cost_per_item total{2, 2.0 / shapes.lanes().width}; // the loop over the items
  for (const BasicBlock& block : function) {
    if (schedule::is_fatal(&block)) continue;
    const Loop* loop = order.loops().getLoopFor(&block);
    const double runs = std::pow(iterations_per_loop, order.loops().getLoopDepth(&block));
    const bool thins_out = loop != nullptr && loop->getLoopPreheader() != nullptr &&
                           order.pending(loop->getHeader()) != order.pending(loop->getLoopPreheader());
    const double vector_runs = runs * (thins_out ? idle_lane_penalty : 1);
    for (const Instruction& instruction : block) {
      const vector_cost widened = widened_cost(instruction, shapes);
      total.scalar += runs * scalar_cost(instruction, shapes);
      total.vector += vector_runs * ((widened.whole / shapes.lanes().width) + widened.per_lane);
      if (!instruction.isAtomic()) total.lane_work += vector_runs * widened.per_lane;
    }
  }
  return total;
}

} // namespace falx::cpu_passes
