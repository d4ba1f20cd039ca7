// Turns the branches of one item into the masks and branches of a vector, in the order of the schedule.
#include "compiler/cpu/widen/widener.hpp"

namespace falx::cpu_passes {

namespace {

/// A select that also takes a struct of vectors.
Value* blend(IRBuilderBase& builder, Value* lanes, Value* chosen, Value* others) {
  if (!chosen->getType()->isStructTy()) return builder.CreateSelect(lanes, chosen, others);
  for (unsigned field = 0; field < chosen->getType()->getStructNumElements(); ++field) {
    Value* own = builder.CreateExtractValue(chosen, field);
    others = builder.CreateInsertValue(
        others, builder.CreateSelect(lanes, own, builder.CreateExtractValue(others, field)), field);
  }
  return others;
}

/// Of scattered accesses, for each lane. LLVM's later passes take time that grows with the square of the accesses in a
/// block. A row with many has few lanes.
std::size_t most_to_copy(lane_set lanes) { return lanes.items == lane_set::layout::sub_group ? 32 : 160; }

} // namespace

widener::widener(Function& function, lane_set lanes, function_pool& pool)
    : m_function(function), m_target(pool.target()), m_shapes(function, lanes),
      m_records(function, m_shapes, pool.library()), m_width(lanes.width),
      m_scattered_accesses(count_scattered_accesses()),
      m_saves_code(lanes.masked || m_scattered_accesses > most_to_copy(lanes)), m_builder(function.getContext()) {}

void widener::run() {
  const auto originals = to_vector(make_pointer_range(m_function));
  const auto steps = m_shapes.order().steps();
  m_entry = BasicBlock::Create(m_function.getContext(), "", &m_function, originals.front());
  m_builder.SetInsertPoint(m_entry);
  locate_in_function(m_builder);
  m_everywhere[argument(m_function, parameter::lane)] = m_builder.getInt64(0);
  decline_unless_assumptions_hold();

  Type* mask_type = vector_of(m_builder.getInt1Ty());
  for (unsigned index = 0; index < steps.size(); ++index) {
    m_bodies.push_back(new_block());
    m_mask_slots.push_back(new_slot(mask_type));
  }
  m_guards.resize(steps.size());
  m_entry_mask = Constant::getAllOnesValue(mask_type);
  if (m_shapes.lanes().masked)
    m_entry_mask = m_builder.CreateBitCast(
        m_builder.CreateTrunc(argument(m_function, parameter::active), m_builder.getIntNTy(m_width)), mask_type);
  store_mask(0, m_entry_mask);
  m_builder.CreateBr(m_bodies[0]);
  for (unsigned index = 0; index < steps.size(); ++index) emit_step(index);

  for (BasicBlock* block : originals) block->dropAllReferences();
  for (BasicBlock* block : originals) block->eraseFromParent();
}

void widener::decline_unless_assumptions_hold() {
  value_map firsts = m_everywhere;
  Value* hold = m_builder.getTrue();
  for (const Instruction* assumed : m_shapes.assumptions()) {
    SmallVector<Value*, 4> operands;
    for (Value* operand : assumed->operands())
      operands.push_back(recompute(m_builder, operand, firsts, emit_first_lane));
    const auto strides =
        shape_analysis::operand_strides(*assumed, [&](const Value* each) { return m_shapes.of(each); });
    hold = m_builder.CreateAnd(hold,
                               m_builder.CreateFreeze(emit_premise(m_builder, *assumed, operands, *strides, m_width)));
  }
  BasicBlock* accept = new_block();
  BasicBlock* decline = new_block();
  m_builder.CreateCondBr(hold, accept, decline);
  ReturnInst::Create(m_function.getContext(), m_builder.getFalse(), decline);
  m_builder.SetInsertPoint(accept);
}

Value* widener::load_mask(unsigned index) { return m_builder.CreateLoad(m_entry_mask->getType(), m_mask_slots[index]); }

void widener::store_mask(unsigned index, Value* lanes) { m_builder.CreateStore(lanes, m_mask_slots[index]); }

void widener::emit_step(unsigned index) {
  const schedule& order = m_shapes.order();
  const schedule::step& step = order.steps()[index];
  m_builder.SetInsertPoint(m_bodies[index]);
  m_in_this_block.clear();
  const bool is_fatal = step.block != nullptr && schedule::is_fatal(step.block);
  m_mask = step.pending.any() || is_fatal ? load_mask(step.has_lanes_of.value_or(index)) : m_entry_mask;
  store_mask(index, m_mask);
  if (step.block != nullptr) {
    emit_block(*step.block);
    emit_terminator(index);
  } else if (step.repeats != nullptr) {
    const unsigned header = order.step_of(step.repeats->getHeader());
    store_mask(header, m_mask);
    clear_steps(BitVector(order.steps()[header].pending).reset(step.pending));
    m_builder.CreateBr(m_bodies[header]);
  } else {
    m_builder.CreateRet(m_builder.getTrue());
  }
}

void widener::emit_terminator(unsigned index) {
  const schedule& order = m_shapes.order();
  const BasicBlock* block = order.steps()[index].block;
  const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
  const auto follow = [&](const BasicBlock* to) {
    send_lanes(block, to, m_mask);
    if (schedule::is_fatal(to))
      m_builder.CreateBr(m_bodies[order.step_of(to)]);
    else
      go_on(index, order.target(block, to), true);
  };
  if (branch == nullptr) {
    if (schedule::is_fatal(block))
      m_builder.CreateUnreachable();
    else
      go_on(index, order.last_step(), true);
    return;
  }
  if (branch->isUnconditional() || branch->getSuccessor(0) == branch->getSuccessor(1))
    return follow(branch->getSuccessor(0));

  if (!m_shapes.diverges(*block)) {
    const std::array edges{new_block(), new_block()};
    m_builder.CreateCondBr(held(branch->getCondition()), edges[0], edges[1], const_cast<BranchInst*>(branch));
    for (unsigned side = 0; side < 2; ++side) {
      m_builder.SetInsertPoint(edges[side]);
      follow(branch->getSuccessor(side));
    }
    return;
  }

  // An inactive lane's condition may be poison, which a logical and ignores.
  Value* taken = m_builder.CreateLogicalAnd(m_mask, as_vector(branch->getCondition()));
  const std::array sides{taken, m_builder.CreateXor(taken, m_mask)};
  for (unsigned side = 0; side < 2; ++side)
    if (schedule::is_fatal(branch->getSuccessor(side))) {
      emit_fatal_edge(block, branch->getSuccessor(side), sides[side]);
      return follow(branch->getSuccessor(1 - side));
    }
  for (unsigned side = 0; side < 2; ++side) send_lanes(block, branch->getSuccessor(side), sides[side]);
  go_on(index, {order.target(block, branch->getSuccessor(0)), order.target(block, branch->getSuccessor(1))}, false);
}

void widener::emit_fatal_edge(const BasicBlock* from, const BasicBlock* to, Value* lanes) {
  BasicBlock* fatal = new_block();
  BasicBlock* survive = new_block();
  m_builder.CreateCondBr(m_builder.CreateIsNotNull(mask_bits(lanes)), fatal, survive);
  m_builder.SetInsertPoint(fatal);
  send_lanes(from, to, lanes);
  m_builder.CreateBr(m_bodies[m_shapes.order().step_of(to)]);
  m_builder.SetInsertPoint(survive);
}

/// Lets `lanes` wait at the end of an edge, with their values for its phis.
void widener::send_lanes(const BasicBlock* from, const BasicBlock* to, Value* lanes) {
  const unsigned target = m_shapes.order().target(from, to);
  const bool joins = m_shapes.order().joins(from, to);
  store_mask(target, joins ? m_builder.CreateOr(load_mask(target), lanes) : lanes);
  for (const PHINode& phi : to->phis()) {
    AllocaInst* slot = slot_of(m_arriving, phi);
    Value* incoming = phi.getIncomingValueForBlock(from);
    assert(!m_shapes.of(&phi) || m_shapes.of(incoming) == m_shapes.of(&phi));
    Value* value = m_shapes.of(&phi) ? held(incoming) : as_vector(incoming);
    if (joins && !m_shapes.of(&phi))
      value = blend(m_builder, lanes, value, m_builder.CreateLoad(value->getType(), slot));
    m_builder.CreateStore(value, slot);
  }
}

/// Jumps to the lowest step at which lanes may wait. `has_lanes` says that some have just been sent to `sent_to[0]`.
void widener::go_on(unsigned from, ArrayRef<unsigned> sent_to, bool has_lanes) {
  const auto steps = m_shapes.order().steps();
  BitVector waiting = steps[from].pending;
  for (const unsigned each : sent_to) waiting.set(each);
  assert(waiting.any() && "lanes are never lost");
  const auto next = static_cast<unsigned>(waiting.find_first());
  clear_steps(BitVector(steps[next].pending).reset(waiting));
  const bool is_certain = steps[next].pending.none() || steps[next].has_lanes_of || (has_lanes && next == sent_to[0]);
  m_builder.CreateBr(is_certain ? m_bodies[next] : guarded_entry(next));
}

/// On other paths lanes wait at `steps`, but on this one none do.
void widener::clear_steps(const BitVector& steps) {
  for (const unsigned index : steps.set_bits()) {
    store_mask(index, Constant::getNullValue(m_entry_mask->getType()));
    const schedule::step& step = m_shapes.order().steps()[index];
    if (const BasicBlock* block = step.repeats != nullptr ? step.repeats->getHeader() : step.block)
      for (const PHINode& phi : block->phis())
        m_builder.CreateStore(PoisonValue::get(held_type(phi)), slot_of(m_arriving, phi));
  }
}

/// Enters a step if it has lanes, and passes it by otherwise.
BasicBlock* widener::guarded_entry(unsigned index) {
  if (m_guards[index] != nullptr) return m_guards[index];
  const IRBuilderBase::InsertPointGuard come_back(m_builder);
  m_builder.SetInsertPoint(m_guards[index] = new_block());
  BasicBlock* skip = new_block();
  m_builder.CreateCondBr(m_builder.CreateIsNotNull(mask_bits(load_mask(index))), m_bodies[index], skip);
  m_builder.SetInsertPoint(skip);
  go_on(index, {}, false);
  return m_guards[index];
}

} // namespace falx::cpu_passes
