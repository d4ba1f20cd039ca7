#include "compiler/cpu/regions/recompute.hpp"

#include "compiler/cpu/widen/vector_math.hpp"

#include <llvm/ADT/SetVector.h>

namespace falx::cpu_passes {
namespace {

/// In simple vector instructions. It lets an address hold a quotient and a remainder.
constexpr double recomputation_budget = 6;

bool leads_to_an_address_or_branch(const Instruction& value) {
  SetVector<const Instruction*> reached;
  reached.insert(&value);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (isa<GetElementPtrInst, BranchInst>(reached[next])) return true;
    if (is_index_arithmetic(*reached[next]) || isa<PHINode>(reached[next]))
      for (const User* user : reached[next]->users()) reached.insert(cast<Instruction>(user));
  }
  return false;
}

} // namespace

recomputation_model::recomputation_model(Function& whole, const shape_analysis& across_group,
                                         const TargetTransformInfo& target)
    : m_target(target), m_across_group(across_group),
      m_along_row(whole, {lane_set::layout::row, 8, premise::pattern, true}) {}

double recomputation_model::own_cost(const Instruction& value) const {
  constexpr double too_much = recomputation_budget + 1;
  // What is evenly spaced is one scalar for a whole vector.
  const bool is_scalar = m_across_group.is_uniform(&value) || m_along_row.guess(&value).has_value();
  if (value.isIntDivRem() && !isa<Constant>(value.getOperand(1))) {
    // Its spacing fails with a small divisor, which is worth the risk only where a gather is at stake.
    const bool keeps_spacing = is_scalar && !m_across_group.is_uniform(&value) && leads_to_an_address_or_branch(value);
    return keeps_spacing ? recomputation_budget / 2 : too_much;
  }
  if (is_scalar || isa<CastInst>(value)) return 0;
  // For one register, since the array of a wider type would take more loads too.
  const unsigned bits = value.getDataLayout().getTypeSizeInBits(value.getType());
  return vector_price(m_target, value, vector_bits(*value.getFunction()) / (bits > 32 ? 64 : 32));
}

bool recomputation_model::is_cheap(const Instruction& value) {
  constexpr std::size_t most_instructions = 64;
  SetVector<const Instruction*> parts;
  parts.insert(&value);
  double cost = 0;
  for (std::size_t next = 0; next < parts.size(); ++next) {
    cost += own_cost(*parts[next]);
    if (cost > recomputation_budget || next == most_instructions) return false;
    for (const Value* operand : parts[next]->operands())
      if (const auto* part = dyn_cast<Instruction>(operand); part != nullptr && !m_across_group.is_uniform(part))
        parts.insert(part);
  }
  return true;
}

bool recomputation_model::recomputes(const Instruction& value) {
  if (const auto found = m_known.find(&value); found != m_known.end()) return found->second;
  const auto is_at_hand = [&](const Value* operand) {
    return !isa<Instruction>(operand) || m_across_group.is_uniform(operand) || recomputes(*cast<Instruction>(operand));
  };
  const bool result = is_invariant_read(value) ||
                      (is_index_arithmetic(value) && all_of(value.operands(), is_at_hand) && is_cheap(value));
  return m_known[&value] = result;
}

} // namespace falx::cpu_passes
