#include "compiler/cpu/regions/guard.hpp"

#include <falx/target/cpu/scheduler.hpp>

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>

namespace falx::cpu_passes {
namespace {

bool is_local_x(const Value* value) {
  while (isa<TruncInst, ZExtInst, SExtInst>(value) && value->getType()->getScalarSizeInBits() >= 16)
    value = cast<Instruction>(value)->getOperand(0);
  const auto* given = dyn_cast<Argument>(value);
  return given != nullptr && given == argument(*given->getParent(), parameter::x);
}

bool is_same_for_all_items(const Value* value, unsigned depth = 0) {
  constexpr unsigned deepest = 8;
  if (const auto* given = dyn_cast<Argument>(value)) return given->getArgNo() < static_cast<unsigned>(parameter::x);
  const auto* instruction = dyn_cast<Instruction>(value);
  return instruction == nullptr ||
         (depth < deepest && (is_invariant_read(*instruction) || is_index_arithmetic(*instruction)) &&
          all_of(instruction->operands(), [&](const Value* each) { return is_same_for_all_items(each, depth + 1); }));
}

bool has_effect(const BasicBlock* block) { return any_of(*block, has_item_effect); }

} // namespace

std::optional<guard> guard::find(Function& item) {
  BasicBlock& entry = item.getEntryBlock();
  const auto* branch = dyn_cast<BranchInst>(entry.getTerminator());
  if (branch == nullptr || branch->isUnconditional() || has_effect(&entry)) return std::nullopt;
  for (Instruction& instruction : entry) {
    auto* test = dyn_cast<ICmpInst>(&instruction);
    if (test == nullptr) continue;
    const unsigned x_side = is_local_x(test->getOperand(0)) ? 0 : 1;
    if (!is_local_x(test->getOperand(x_side)) || !is_same_for_all_items(test->getOperand(1 - x_side))) continue;
    const CmpInst::Predicate holds_if = x_side == 0 ? test->getPredicate() : test->getSwappedPredicate();
    for (const bool idle_result : {false, true}) {
      const auto taken = isImpliedCondition(test, branch->getCondition(), item.getDataLayout(), idle_result);
      if (!taken || any_of(depth_first(branch->getSuccessor(*taken ? 0 : 1)), has_effect)) continue;
      guard found;
      found.m_test = test;
      found.m_result_that_passes = !idle_result;
      found.m_passes_if = idle_result ? CmpInst::getInversePredicate(holds_if) : holds_if;
      found.m_bound = test->getOperand(1 - x_side);
      if (found.m_passes_if != CmpInst::ICMP_NE) return found;
    }
  }
  return std::nullopt;
}

Function& guard::specialize(function_pool& pool, bool passes) const {
  ValueToValueMapTy copies;
  Function& copy = pool.clone(*m_test->getFunction(), copies);
  copies[m_test]->replaceAllUsesWith(ConstantInt::getBool(copy.getContext(), passes == m_result_that_passes));
  pool.run(pipeline::tidy, copy);
  return copy;
}

std::pair<Value*, Value*> guard::emit_bounds(IRBuilderBase& builder, ArrayRef<Value*> arguments, Value* width) const {
  value_map known;
  for (const auto [own, given] : zip(m_test->getFunction()->args(), arguments)) known[&own] = given;
  const bool is_signed = CmpInst::isSigned(m_passes_if);
  const auto limit = [&](Intrinsic::ID how, Value* value, Value* by) {
    return builder.CreateBinaryIntrinsic(how, value, by);
  };
  // Clamped first, so that adding 1 cannot wrap.
  Value* bound = recompute(builder, m_bound, known);
  bound = limit(is_signed ? Intrinsic::smin : Intrinsic::umin, bound,
                ConstantInt::get(bound->getType(), detail::cpu::largest_work_group));
  if (is_signed) bound = limit(Intrinsic::smax, bound, Constant::getAllOnesValue(bound->getType()));
  bound = builder.CreateSExtOrTrunc(bound, builder.getInt64Ty());
  Value* after = builder.CreateAdd(bound, builder.getInt64(1));

  Value* zero = builder.getInt64(0);
  const auto within_row = [&](Value* x) { return limit(Intrinsic::smin, limit(Intrinsic::smax, x, zero), width); };
  if (ICmpInst::isLT(m_passes_if)) return {zero, within_row(bound)};
  if (ICmpInst::isLE(m_passes_if)) return {zero, within_row(after)};
  if (ICmpInst::isGT(m_passes_if)) return {within_row(after), width};
  if (ICmpInst::isGE(m_passes_if)) return {within_row(bound), width};
  return {within_row(bound), within_row(after)};
}

} // namespace falx::cpu_passes
