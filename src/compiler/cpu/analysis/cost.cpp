#include "compiler/cpu/analysis/cost.hpp"

#include "compiler/cpu/analysis/lockstep.hpp"
#include "compiler/cpu/analysis/records.hpp"

#include <llvm/IR/ProfDataUtils.h>

namespace falx::cpu_passes {
namespace {

constexpr double iterations_per_loop = 16;
constexpr double idle_lane_penalty = 1.5; ///< in a loop that lanes leave at different times
constexpr double divergent_branch_cost = 3;
constexpr double premise_cost = 3;
constexpr double cache_line_cost = 10;

/// A loop in which neighbouring items read neighbouring elements takes one item to a new cache line each time round.
bool walks_down_a_column(const Instruction& instruction, const shape_analysis& shapes) {
  const Loop* loop = shapes.order().loops().getLoopFor(instruction.getParent());
  const Value* address = getLoadStorePointerOperand(&instruction);
  return loop != nullptr && address != nullptr && !loop->isLoopInvariant(address) && shapes.guess(address) > 0 &&
         shapes.guess(address) <= 8;
}

/// With those of the loops around it. A compare-and-swap seldom fails.
double expected_rounds(const Loop* loop) {
  if (loop == nullptr) return 1;
  const bool is_retry = loop->isInnermost() && any_of(loop->blocks(), [](const BasicBlock* block) {
                          return any_of(*block, IsaPred<AtomicCmpXchgInst>);
                        });
  return (is_retry ? 1 : iterations_per_loop) * expected_rounds(loop->getParentLoop());
}

struct vector_cost {
  double whole = 0;
  double per_lane = 0;
};

/// Adds to the target's prices what depends on the shapes.
struct cost_model {
  const shape_analysis& shapes;
  const TargetTransformInfo& target;
  record_analysis records;
  unsigned width = shapes.lanes().width;

  /// A sum that is carried round a loop waits for its previous addition.
  double waiting(const Instruction& instruction) const {
    if (!instruction.getType()->isFloatingPointTy() || isa<PHINode>(instruction) ||
        none_of(instruction.operands(), IsaPred<PHINode>))
      return 0;
    return latency(target, instruction);
  }

  double scalar(const Instruction& instruction) const {
    if (is_invariant_read(instruction) || isa<GetElementPtrInst>(instruction)) return 0;
    if (walks_down_a_column(instruction, shapes)) return cache_line_cost;
    if (const auto* branch = dyn_cast<BranchInst>(&instruction))
      return branch->isUnconditional() ? 0 : (shapes.diverges(*branch->getParent()) ? divergent_branch_cost : 1);
    return scalar_price(target, instruction) + waiting(instruction);
  }

  vector_cost access(const Instruction& instruction) const {
    const Value* address = getLoadStorePointerOperand(&instruction);
    Type* type = getLoadStoreType(&instruction);
    const bool masked = shapes.is_masked(instruction.getParent());
    const double test = shapes.of(address) ? 0 : premise_cost;
    const shape likely = shapes.guess(address);
    switch (classify_access(instruction, likely)) {
    case access_kind::uniform: return {test + scalar_price(target, instruction)};
    case access_kind::contiguous: return {test + contiguous_price(target, instruction, width, masked)};
    case access_kind::interleaved:
      return {test + interleaved_price(target, instruction, width,
                                       likely.value_or(0) / instruction.getDataLayout().getTypeAllocSize(type))};
    case access_kind::scattered: break;
    }
    const double per_lane = scalar_price(target, instruction) + lane_price(target, type, width) +
                            (masked || !likely ? lane_price(target, address->getType(), width) / (masked ? 1 : 2) : 0);
    const record* whole = records.of(instruction);
    if (whole == nullptr) return {0, per_lane};
    const auto fields = static_cast<unsigned>(whole->fields.size());
    return {interleaved_price(target, instruction, width, fields), whole->is_dense ? 0 : per_lane / fields};
  }

  vector_cost widened(const Instruction& instruction) const {
    const double own = scalar(instruction);
    const double through_a_lane = own + (2 * lane_price(target, instruction.getType(), width));
    if (shapes.of(&instruction)) return {own};
    if (isa<BranchInst>(instruction)) return {divergent_branch_cost + 1};
    if (isa<PHINode>(instruction)) return {0.5};
    if (shapes.has_one_lane(*instruction.getParent()) || updates_together(instruction, shapes)) return {through_a_lane};
    if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic()) return access(instruction);
    const unsigned bits = instruction.getType()->getScalarSizeInBits();
    if (!has_vector_form(instruction, shapes) || bits > 64 || instruction.getOpcode() == Instruction::FRem ||
        (bits == 64 && instruction.isIntDivRem()))
      return {0, through_a_lane};
    return {vector_price(target, instruction, width) + waiting(instruction)};
  }
};

} // namespace

bool is_rare(const BasicBlock& block) {
  constexpr std::uint64_t one_in = 100;
  const BasicBlock* before = block.getSinglePredecessor();
  if (before == nullptr) return false;
  const Instruction& branch = *before->getTerminator();
  if (std::uint64_t first = 0, second = 0; isa<BranchInst>(branch) && extractBranchWeights(branch, first, second))
    if (branch.getSuccessor(0) == &block ? first * one_in < second : second * one_in < first) return true;
  return is_rare(*before);
}

double longest_float_chain(const shape_analysis& shapes, const TargetTransformInfo& target) {
  DenseMap<const Value*, double> ready_at;
  double longest = 0;
  for (const schedule::step& step : shapes.order().steps()) {
    if (step.block == nullptr) continue;
    for (const Instruction& each : *step.block) {
      double time = 0;
      for (const Value* operand : each.operands()) time = std::max(time, ready_at.lookup(operand));
      if (each.getType()->isFloatTy() && !shapes.of(&each)) time += latency(target, each);
      longest = std::max(longest, ready_at[&each] = time);
    }
  }
  return longest;
}

cost_per_item estimate_cost(Function& function, const shape_analysis& shapes, function_pool& pool) {
  const cost_model model{shapes, pool.target(), {function, shapes, pool.library()}};
  const schedule& order = shapes.order();
  cost_per_item total{2, 2.0 / shapes.lanes().width}; // the loop over the items
  for (const BasicBlock& block : function) {
    if (schedule::is_fatal(&block) || is_rare(block)) continue;
    const Loop* loop = order.loops().getLoopFor(&block);
    const double runs = expected_rounds(loop);
    const bool thins_out = loop != nullptr && loop->getLoopPreheader() != nullptr &&
                           order.pending(loop->getHeader()) != order.pending(loop->getLoopPreheader());
    const double vector_runs = runs * (thins_out ? idle_lane_penalty : 1);
    for (const Instruction& instruction : block) {
      const vector_cost widened = model.widened(instruction);
      total.scalar += runs * model.scalar(instruction);
      total.vector += vector_runs * ((widened.whole / shapes.lanes().width) + widened.per_lane);
      if (!instruction.isAtomic()) total.lane_work += vector_runs * widened.per_lane;
    }
  }
  return total;
}

} // namespace falx::cpu_passes
