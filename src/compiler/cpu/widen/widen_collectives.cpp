// The collectives of a sub-group whose lanes run side by side. They need not wait: reconverge.hpp has seen to that.
#include "compiler/cpu/items/collectives.hpp"
#include "compiler/cpu/widen/widener.hpp"

namespace falx::cpu_passes {

Value* widener::emit_collective(const CallInst& call) {
  assert(m_shapes.lanes().items == lane_set::layout::sub_group);
  if (calls(&call, symbol::gather)) return active_bits();
  if (calls(&call, pseudo::lane_buffer)) {
    const auto number = [&](unsigned index) { return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue(); };
    return new_slot(ArrayType::get(m_builder.getInt8Ty(), number(0)), std::max(Align(number(1)), Align(32)));
  }
  if (calls(&call, pseudo::lane_barrier))
    emit_compiler_barrier(m_builder);
  else if (calls(&call, pseudo::lane_fold))
    emit_fold(call);
  else
    emit_team_exchange(call);
  return nullptr;
}

Value* widener::active_bits() { return m_builder.CreateZExt(mask_bits(m_mask), m_builder.getInt64Ty()); }

void widener::emit_fold(const CallInst& barrier) {
  auto* function = dyn_cast<Function>(barrier.getArgOperand(2));
  if (function == nullptr) return;
  Value* values = held(barrier.getArgOperand(0));
  Value* fold = held(barrier.getArgOperand(3));
  if (has_all_lanes())
    call_inline(m_builder, *function, {fold, values, m_builder.getInt32(m_width)});
  else
    call_by_name(m_builder, "__falx_cpu_fold_lanes", m_builder.getVoidTy(),
                 {active_bits(), values, barrier.getArgOperand(1), function, fold});
}

void widener::emit_team_exchange(const CallInst& call) {
  const auto same_in_all = [&](unsigned operand) { return call.getArgOperand(operand); };
  const auto array_of = [&](unsigned operand) {
    Value* lanes = as_vector(call.getArgOperand(operand));
    AllocaInst* array = new_slot(lanes->getType(), Align(32));
    m_builder.CreateAlignedStore(lanes, array, array->getAlign());
    return array;
  };
  call_by_name(m_builder, "__falx_cpu_exchange_lanes", m_builder.getVoidTy(),
               {active_bits(), array_of(exchange_operand::mask), array_of(exchange_operand::value),
                same_in_all(exchange_operand::size), same_in_all(exchange_operand::alignment),
                same_in_all(exchange_operand::function), array_of(exchange_operand::fold),
                array_of(exchange_operand::pick)});
}

} // namespace falx::cpu_passes
