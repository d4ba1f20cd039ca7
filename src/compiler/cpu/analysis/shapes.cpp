#include "compiler/cpu/analysis/shapes.hpp"

#include "compiler/cpu/analysis/arrivals.hpp"
#include "compiler/cpu/analysis/communication.hpp"
#include "compiler/cpu/items/collectives.hpp"
#include "compiler/cpu/items/private_arrays.hpp"
#include "compiler/cpu/widen/full_loops.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

namespace falx::cpu_passes {

namespace {

constexpr StringLiteral hint_mark = "falx.hint";

std::uint64_t distance_between_lanes(const AllocaInst& variable) {
  return element_size(variable) != 0 ? element_size(variable) : private_stride(variable);
}

} // namespace

std::uint64_t private_stride(const AllocaInst& variable) {
  return alignTo(std::max<std::uint64_t>(*variable.getAllocationSize(variable.getDataLayout()), 1),
                 variable.getAlign());
}

std::uint64_t private_bytes(Function& function) {
  std::uint64_t bytes = 0;
  for (const AllocaInst* variable : all<AllocaInst>(function)) bytes += private_stride(*variable);
  return bytes;
}

shape_analysis::shape_analysis(Function& function, lane_set lanes)
    : m_function(function), m_lanes(lanes), m_order(function) {
  // Lanes in lockstep read at one moment. The items of a work-group do not.
  const bool is_lockstep = lanes.items != lane_set::layout::work_group;
  if (!is_lockstep) m_synchronized_reads = find_synchronized_reads(function);
  // Every value starts with the first shape found for it, and can only go on to vary.
  for (bool changed = true; changed;) {
    changed = false;
    for (const schedule::step& step : m_order.steps()) {
      if (step.block == nullptr) continue;
      for (const Instruction& instruction : *step.block) {
        const auto is_known = [&](const Value* each) {
          return !isa<Instruction>(each) || m_known_on_entry.contains(each);
        };
        if ((is_invariant_read(instruction) || is_index_arithmetic(instruction)) &&
            all_of(instruction.operands(), is_known))
          m_known_on_entry.insert(&instruction);
        const shape found = of_instruction(instruction);
        const auto [entry, is_new] = m_shapes.try_emplace(&instruction, found);
        const bool now_varies = entry->second && entry->second != found;
        if (now_varies) entry->second.reset();
        changed |= is_new || now_varies;
      }
    }
    changed |= m_order.update([&](const BasicBlock& block) { return diverges(block); });
    if (!changed && !is_lockstep) changed = find_uneven_loops();
  }
  if (is_lockstep) find_hints();
}

void shape_analysis::find_hints() {
  // A loop's phi is first given the stride that it starts with, and loses it if a round changes that.
  DenseSet<const Value*> refuted;
  for (std::size_t known = 0;; known = refuted.size()) {
    m_hints.clear();
    for (const schedule::step& step : m_order.steps())
      if (step.block != nullptr)
        for (const Instruction& instruction : *step.block)
          if (const shape found = refuted.contains(&instruction) ? std::nullopt : find_hint(instruction))
            m_hints[&instruction] = found;
    for (const Loop* loop : m_order.loops().getLoopsInPreorder())
      for (const PHINode& phi : loop->getHeader()->phis())
        if (hint(&phi) && any_of(phi.incoming_values(), [&](const Value* each) {
              return !isa<UndefValue>(each) && guess(each) != hint(&phi);
            }))
          refuted.insert(&phi);
    if (refuted.size() == known) return;
  }
}

shape shape_analysis::find_hint(const Instruction& instruction) const {
  Type* type = instruction.getType();
  if (of(&instruction) || !(type->isPointerTy() || type->isIntegerTy(32) || type->isIntegerTy(64))) return std::nullopt;
  if (const MDNode* given = instruction.getMetadata(hint_mark))
    return mdconst::extract<ConstantInt>(given->getOperand(0))->getSExtValue();

  SmallVector<const Value*, 4> choices;
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
    for (const auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
      if (m_order.step_of(from) < m_order.step_of(phi->getParent()) && !isa<UndefValue>(value))
        choices.push_back(value);
  } else if (calls(&instruction, "llvm.abs.")) {
    choices = {instruction.getOperand(0)};
  } else if (isa<SelectInst>(instruction) && !guess(&instruction) && guess(instruction.getOperand(0))) {
    choices = {instruction.getOperand(1), instruction.getOperand(2)};
  }
  // The other choices are for the edges, where an index is clamped or mirrored.
  shape widest = 0;
  for (const Value* each : choices) {
    const shape found = guess(each);
    if (!found) return std::nullopt;
    if (widest == 0 || (*found != 0 && found > widest)) widest = found;
  }
  return widest != 0 ? widest : std::nullopt;
}

void set_hint(LoadInst& load, std::int64_t stride) {
  Constant* number = ConstantInt::getSigned(Type::getInt64Ty(load.getContext()), stride);
  load.setMetadata(hint_mark, MDNode::get(load.getContext(), ConstantAsMetadata::get(number)));
}

bool shape_analysis::find_uneven_loops() {
  bool is_new = false;
  for (const CallInst* call : all<CallInst>(m_function))
    if (calls(call, pseudo::group_barrier) && find_late_lanes(*call, m_order) == late_lanes::same_call)
      is_new |= m_uneven_loops.insert(m_order.loops().getLoopFor(call->getParent())->getOutermostLoop()).second;
  return is_new;
}

bool shape_analysis::is_in_uneven_loop(const BasicBlock* block) const {
  return any_of(m_uneven_loops, [&](const Loop* loop) { return loop->contains(block); });
}

shape shape_analysis::of(const Value* value) const {
  if (const auto* given = dyn_cast<Argument>(value)) return of_argument(*given);
  return isa<Instruction>(value) ? m_shapes.lookup(value) : 0;
}

bool shape_analysis::diverges(const BasicBlock& block) const {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  return branch != nullptr && branch->isConditional() && !is_uniform(branch->getCondition());
}

shape shape_analysis::of_argument(const Argument& given) const {
  const auto which = static_cast<parameter>(given.getArgNo());
  switch (m_lanes.items) {
  case lane_set::layout::row: return which == parameter::x || which == parameter::linear ? 1 : 0;
  case lane_set::layout::sub_group: return which == parameter::lane ? 1 : 0;
  case lane_set::layout::work_group: break;
  }
  return which < parameter::x ? shape(0) : std::nullopt;
}

shape shape_analysis::of_phi(const PHINode& phi) const {
  if (const Value* only = phi.hasConstantValue(); only != nullptr && !isa<Instruction>(only)) return of(only);
  shape common;
  for (const auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
    if (m_order.joins(from, phi.getParent())) return std::nullopt;
    if (isa<Instruction>(value) && !m_shapes.contains(value)) continue; // comes round a loop
    const shape incoming = of(value);
    if (!incoming || (common && common != incoming)) return std::nullopt;
    common = incoming;
  }
  return common;
}

shape shape_analysis::of_instruction(const Instruction& instruction) const {
  const bool has_lanes = m_lanes.items != lane_set::layout::work_group;
  const bool depends_on_the_moment =
      isa<PHINode>(instruction) || (instruction.mayReadFromMemory() && !is_invariant_read(instruction));
  if (depends_on_the_moment &&
      (m_synchronized_reads.contains(&instruction) || is_in_uneven_loop(instruction.getParent())))
    return std::nullopt;
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) return of_phi(*phi);
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
    return has_lanes ? shape(distance_between_lanes(*variable)) : std::nullopt;
  if (is_lane_collective(&instruction)) return has_lanes ? shape(0) : std::nullopt;
  if (calls(&instruction, all_lanes_agree)) return 0;
  if (instruction.mayHaveSideEffects() || instruction.isAtomic()) return std::nullopt;
  if (all_of(instruction.operands(), [&](const Value* each) { return is_uniform(each); })) return 0;
  const auto rule = has_lanes ? rule_for(instruction) : std::nullopt;
  return rule && may_assume(instruction, rule->needs) ? shape(rule->stride) : std::nullopt;
}

std::optional<SmallVector<std::int64_t, 4>>
shape_analysis::operand_strides(const Instruction& instruction, function_ref<shape(const Value*)> shape_of) {
  SmallVector<std::int64_t, 4> strides;
  for (const Value* operand : instruction.operands()) {
    const shape found = shape_of(operand);
    if (!found) return std::nullopt;
    strides.push_back(*found);
  }
  return strides;
}

/// Nothing also if all operands are uniform.
std::optional<stride_rule> shape_analysis::rule_for(const Instruction& instruction) const {
  const auto strides = operand_strides(instruction, [&](const Value* each) { return of(each); });
  if (!strides || all_of(*strides, std::logical_not{})) return std::nullopt;
  return find_stride_rule(instruction, *strides, m_lanes.width);
}

bool shape_analysis::guards_a_loop(const Instruction& test) const {
  const auto is_preheader = [&](const BasicBlock* block) {
    return block->getSingleSuccessor() != nullptr && m_order.loops().isLoopHeader(block->getSingleSuccessor());
  };
  return any_of(test.users(), [&](const User* user) {
    return isa<BranchInst>(user) && any_of(successors(cast<BranchInst>(user)), is_preheader);
  });
}

bool shape_analysis::has_one_lane(const BasicBlock& block) const {
  const BasicBlock* before = block.getSinglePredecessor();
  if (before == nullptr || !diverges(*before)) return false;
  const auto* branch = cast<BranchInst>(before->getTerminator());
  const auto* test = dyn_cast<ICmpInst>(branch->getCondition());
  if (test == nullptr || !test->isEquality()) return false;
  const bool is_when_equal = branch->getSuccessor(test->getPredicate() == CmpInst::ICMP_EQ ? 0 : 1) == &block;
  return is_when_equal && of(test->getOperand(0)) && of(test->getOperand(1));
}

bool shape_analysis::may_assume(const Instruction& instruction, premise needed) const {
  if (needed == premise::none) return true;
  if (needed > m_lanes.trust || !m_known_on_entry.contains(&instruction)) return false;
  if (needed == premise::no_wrap) return true;
  constexpr unsigned local_id_bits = std::bit_width(4 * protocol::largest_work_group - 1); // room for a small factor
  const auto active_bits = [&](const Value* value) {
    return computeKnownBits(value, m_function.getDataLayout()).countMaxActiveBits();
  };
  const bool is_on_local_id = any_of(instruction.operands(), [&](const Value* each) {
    return !is_uniform(each) && active_bits(each) <= local_id_bits;
  });
  // A test on a local id goes both ways in too many vectors, and a sub-group that declines has no good second choice.
  // All lanes usually enter a loop, but not one up to a small bound such as the number of sub-groups.
  constexpr unsigned small_bound_bits = local_id_bits - 5;
  const auto is_small_bound = [&](const Value* each) {
    return is_uniform(each) && !isa<Constant>(each) && active_bits(each) <= small_bound_bits;
  };
  if (const auto* test = dyn_cast<ICmpInst>(&instruction); test != nullptr && test->isRelational())
    return !is_on_local_id || m_lanes.long_rows || (guards_a_loop(*test) && none_of(test->operands(), is_small_bound));
  if (isa<ICmpInst, MinMaxIntrinsic, SelectInst>(instruction)) return !is_on_local_id;
  return m_lanes.items == lane_set::layout::row || (!is_on_local_id && isa<Constant>(instruction.getOperand(1)));
}

SmallVector<Instruction*, 4> shape_analysis::assumptions() const {
  SmallVector<Instruction*, 4> found;
  for (Instruction* instruction : all(m_function))
    if (m_known_on_entry.contains(instruction) && of(instruction))
      if (const auto rule = rule_for(*instruction); rule && rule->needs != premise::none) found.push_back(instruction);
  return found;
}

shape shape_analysis::guess(const Value* value, unsigned depth) const {
  constexpr unsigned deepest = 8;
  if (const shape known = of(value)) return known;
  if (const shape hinted = hint(value)) return hinted;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || !is_index_arithmetic(*instruction) || depth == deepest) return std::nullopt;
  const auto strides = operand_strides(*instruction, [&](const Value* each) { return guess(each, depth + 1); });
  if (!strides) return std::nullopt;
  if (all_of(*strides, std::logical_not{})) return 0;
  const auto rule = find_stride_rule(*instruction, *strides, m_lanes.width);
  return rule ? shape(rule->stride) : std::nullopt;
}

} // namespace falx::cpu_passes
