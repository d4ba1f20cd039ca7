// Turns the instructions of one item into those of a vector.
#include "compiler/cpu/items/collectives.hpp"
#include "compiler/cpu/widen/full_loops.hpp"
#include "compiler/cpu/widen/vector_math.hpp"
#include "compiler/cpu/widen/widener.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

namespace falx::cpu_passes {
namespace {

/// `first` moved on by `distance`: an integer or a pointer, by a scalar or a vector.
Value* advance_by(IRBuilderBase& builder, Value* first, Value* distance) {
  if (first->getType()->isPointerTy()) return builder.CreatePtrAdd(first, distance);
  if (const auto* vector = dyn_cast<VectorType>(distance->getType()))
    first = builder.CreateVectorSplat(vector->getElementCount(), first);
  return builder.CreateAdd(first, distance);
}

Type* distance_type(Type* type) { return type->isPointerTy() ? Type::getInt64Ty(type->getContext()) : type; }

SmallVector<Type*, 2> fields_of(Type* type) {
  if (type->isStructTy()) return SmallVector<Type*, 2>(type->subtypes());
  return SmallVector<Type*, 2>(type->isVoidTy() ? 0 : 1, type);
}

/// A type that holds `type`, and lies in a vector as it does in an array.
Type* array_element(Type* type) {
  if (!type->isIntegerTy()) return type;
  return IntegerType::get(type->getContext(), std::max<unsigned>(8, PowerOf2Ceil(type->getIntegerBitWidth())));
}

/// Whether one lane of `value` takes only a few scalar instructions, and nothing out of a vector.
bool follows_from_strides(const Value* value, const shape_analysis& shapes, unsigned depth = 0) {
  constexpr unsigned deepest = 4;
  if (shapes.of(value)) return true;
  const auto* instruction = cast<Instruction>(value);
  return depth < deepest && isa<BinaryOperator, CastInst>(instruction) && is_index_arithmetic(*instruction) &&
         !instruction->isIntDivRem() &&
         all_of(
             instruction->operands(), [&](const Value* each) { return follows_from_strides(each, shapes, depth + 1); });
}

} // namespace

BasicBlock* widener::new_block() { return BasicBlock::Create(m_function.getContext(), "", &m_function); }

Type* widener::vector_of(Type* type) const {
  if (!type->isStructTy()) return FixedVectorType::get(type, m_width);
  return StructType::get(type->getContext(),
                         to_vector(map_range(type->subtypes(), [&](Type* each) { return vector_of(each); })));
}

Type* widener::held_type(const Value& original) const {
  return m_shapes.of(&original) ? original.getType() : vector_of(original.getType());
}

AllocaInst* widener::new_slot(Type* type, MaybeAlign alignment) {
  return new AllocaInst(type, 0, nullptr, alignment.value_or(m_function.getDataLayout().getPrefTypeAlign(type)), "",
                        m_entry->begin());
}

AllocaInst* widener::slot_of(DenseMap<const Value*, AllocaInst*>& slots, const Value& original) {
  AllocaInst*& slot = slots[&original];
  if (slot == nullptr) slot = new_slot(held_type(original));
  return slot;
}

void widener::define(const Instruction& original, Value* value) {
  if (original.getType()->isVoidTy()) return;
  if (isa<Constant, AllocaInst>(value)) {
    m_everywhere[&original] = value;
  } else {
    m_in_this_block[&original] = value;
    m_builder.CreateStore(value, slot_of(m_slots, original));
  }
}

Value* widener::held(Value* original) {
  if (Value* found = m_everywhere.lookup(original)) return found;
  if (Value* found = m_in_this_block.lookup(original)) return found;
  const auto* instruction = dyn_cast<Instruction>(original);
  if (instruction == nullptr) return original;
  AllocaInst* slot = m_slots.lookup(original);
  assert(slot != nullptr && "the schedule puts a definition before its uses");
  // No lane reads what an earlier iteration left, but the paths that skip a block make it look so.
  const Loop* loop = m_shapes.order().loops().getLoopFor(instruction->getParent());
  if (loop != nullptr && m_read_from_slot.insert(original).second)
    new StoreInst(PoisonValue::get(slot->getAllocatedType()), slot,
                  m_bodies[m_shapes.order().step_of(loop->getHeader())]->begin());
  return m_builder.CreateLoad(slot->getAllocatedType(), slot);
}

Value* widener::as_vector(Value* original) {
  const shape stride = m_shapes.of(original);
  Value* value = held(original);
  return stride ? evenly_spaced(value, *stride) : value;
}

Value* widener::evenly_spaced(Value* first, std::int64_t stride) {
  if (stride == 0) return m_builder.CreateVectorSplat(m_width, first);
  SmallVector<Constant*, 32> distances;
  for (std::uint64_t lane = 0; lane < m_width; ++lane)
    distances.push_back(ConstantInt::get(distance_type(first->getType()), lane * stride, false, true));
  return advance_by(m_builder, first, ConstantVector::get(distances));
}

Value* widener::moved_on(Value* value, Value* lanes, std::int64_t stride) {
  if (stride == 0) return value;
  Type* type = distance_type(value->getType());
  return advance_by(
      m_builder, value,
      m_builder.CreateMul(m_builder.CreateZExtOrTrunc(lanes, type), ConstantInt::get(type, stride, true, true)));
}

/// The value in an active `lane`. Addresses are computed anew, since scalar arithmetic beats taking a vector apart.
Value* widener::in_lane(Value* original, Value* lane, BasicBlock* before_loop, unsigned depth) {
  constexpr unsigned deepest = 8;
  if (const shape stride = m_shapes.of(original)) return moved_on(held(original), lane, *stride);
  const auto* instruction = cast<Instruction>(original);
  if (depth < deepest && !m_everywhere.contains(original) &&
      (isa<GetElementPtrInst, SExtInst, ZExtInst>(instruction) || follows_from_strides(instruction, m_shapes))) {
    SmallVector<Value*, 4> operands;
    for (Value* operand : instruction->operands()) operands.push_back(in_lane(operand, lane, before_loop, depth + 1));
    return copy_with(m_builder, *instruction, operands);
  }
  if (before_loop != nullptr && !original->getType()->isStructTy()) return load_lane(original, lane, *before_loop);
  Value* lanes = held(original);
  if (!lanes->getType()->isStructTy()) return m_builder.CreateExtractElement(lanes, lane);
  Value* fields = PoisonValue::get(original->getType());
  for (unsigned field = 0; field < lanes->getType()->getStructNumElements(); ++field)
    fields = m_builder.CreateInsertValue(
        fields, m_builder.CreateExtractElement(m_builder.CreateExtractValue(lanes, field), lane), field);
  return fields;
}

/// A loop over lanes reads them from an array that is filled once. To extract at a variable place stores the whole
/// vector again in each round.
Value* widener::load_lane(Value* original, Value* lane, BasicBlock& before_loop) {
  Type* element = array_element(original->getType());
  AllocaInst*& array = m_lane_arrays[original];
  if (array == nullptr) {
    array = new_slot(vector_of(element));
    const IRBuilderBase::InsertPointGuard in_loop(m_builder);
    m_builder.SetInsertPoint(before_loop.getTerminator());
    m_builder.CreateStore(m_builder.CreateZExtOrBitCast(held(original), vector_of(element)), array);
  }
  Value* value = m_builder.CreateLoad(element, m_builder.CreateGEP(element, array, lane));
  return m_builder.CreateTruncOrBitCast(value, original->getType());
}

Value* widener::mask_bits(Value* lanes) {
  assert(m_width <= 64);
  return m_builder.CreateZExt(m_builder.CreateBitCast(lanes, m_builder.getIntNTy(m_width)),
                              m_builder.getIntNTy(std::max(m_width, 32U)));
}

bool widener::has_all_lanes() const { return isa<Constant>(m_mask) && cast<Constant>(m_mask)->isAllOnesValue(); }

Value* widener::all_are_active() {
  if (has_all_lanes()) return m_builder.getTrue();
  return m_builder.CreateAndReduce(m_mask);
}

Value* widener::first_active_lane() {
  if (has_all_lanes()) return m_builder.getInt32(0);
  return m_builder.CreateBinaryIntrinsic(Intrinsic::cttz, mask_bits(m_mask), m_builder.getTrue());
}

Value* widener::choose(Value* condition, function_ref<Value*()> usual, function_ref<Value*()> otherwise) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? usual() : otherwise();
  const std::array starts{new_block(), new_block()};
  BasicBlock* after = new_block();
  m_builder.CreateCondBr(condition, starts[0], starts[1], MDBuilder(m_builder.getContext()).createBranchWeights(32, 1));
  PHINode* result = nullptr;
  for (const auto [start, emit_side] : zip(starts, std::array{usual, otherwise})) {
    m_builder.SetInsertPoint(start);
    if (Value* value = emit_side()) {
      if (result == nullptr) result = PHINode::Create(value->getType(), 2, "", after);
      result->addIncoming(value, m_builder.GetInsertBlock());
    }
    m_builder.CreateBr(after);
  }
  m_builder.SetInsertPoint(after);
  return result;
}

void widener::emit_block(const BasicBlock& block) {
  SmallVector<const Instruction*, 8> run; // put off, to share one loop over the lanes
  const auto finish_run = [&] {
    if (run.empty()) return;
    for (const auto [original, value] : zip(run, lane_by_lane(run))) define(*original, value);
    run.clear();
  };
  const bool has_one_lane = m_shapes.has_one_lane(block);
  for (const Instruction& instruction : drop_end(block)) {
    if (instruction.getDebugLoc()) m_builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    if (const record* whole = has_one_lane ? nullptr : record_of(instruction)) {
      if (whole->fields[whole->leader] != &instruction) continue;
      finish_run();
      emit_record(*whole);
    } else if ((has_one_lane && !m_shapes.of(&instruction) && !isa<PHINode>(instruction)) ||
               (m_saves_code && is_scattered(instruction, m_shapes) && !has_gather_or_scatter(instruction))) {
      run.push_back(&instruction);
    } else {
      const auto conflicts = [&](const Instruction* earlier) {
        return is_contained(instruction.operands(), earlier) ||
               (instruction.mayReadOrWriteMemory() && (instruction.mayWriteToMemory() || earlier->mayWriteToMemory()));
      };
      if (any_of(run, conflicts) || calls(&instruction, all_lanes_agree)) finish_run();
      emit(instruction);
    }
  }
  finish_run();
}

void widener::emit(const Instruction& instruction) {
  if (isa<AssumeInst>(instruction) || instruction.isLifetimeStartOrEnd()) return;
  const auto* load = dyn_cast<LoadInst>(&instruction);
  const auto* store = dyn_cast<StoreInst>(&instruction);
  Value* result = nullptr;
  if (isa<PHINode>(instruction)) {
    result = m_builder.CreateLoad(held_type(instruction), slot_of(m_arriving, instruction));
  } else if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
    result = new_slot(ArrayType::get(m_builder.getInt8Ty(), private_stride(*variable) * m_width),
                      std::max(variable->getAlign(), Align(vector_bits(m_function) / 8)));
  } else if (calls(&instruction, all_lanes_agree)) {
    result = emit_all_lanes_agree(instruction.getOperand(0));
  } else if (is_lane_collective(&instruction)) {
    result = emit_collective(cast<CallInst>(instruction));
  } else if (m_shapes.of(&instruction) || isa<FenceInst>(instruction)) {
    SmallVector<Value*, 4> operands;
    for (Value* operand : instruction.operands()) operands.push_back(held(operand));
    const bool is_same_in_all =
        all_of(instruction.operands(), [&](const Value* each) { return m_shapes.is_uniform(each); });
    result = (is_same_in_all ? copy_with : emit_first_lane)(m_builder, instruction, operands);
  } else if ((load != nullptr && load->isSimple()) || (store != nullptr && store->isSimple())) {
    result = emit_access(instruction);
  } else if (updates_together(instruction, m_shapes)) {
    result = emit_joint_update(cast<AtomicRMWInst>(instruction));
  } else if (has_vector_form(instruction, m_shapes)) {
    result = emit_vector_form(instruction);
  } else {
    result = lane_by_lane(&instruction)[0];
  }
  define(instruction, result);
}

Value* widener::emit_vector_form(const Instruction& instruction) {
  if (instruction.isIntDivRem() && !isa<ConstantInt>(instruction.getOperand(1))) return emit_division(instruction);
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return emit_intrinsic(*call);
  Instruction* copy = instruction.clone();
  copy->dropUnknownNonDebugMetadata();
  for (Use& operand : copy->operands()) {
    const bool may_be_scalar = isa<GetElementPtrInst>(copy) || (isa<SelectInst>(copy) && operand.getOperandNo() == 0);
    operand.set(may_be_scalar && m_shapes.is_uniform(operand) ? held(operand) : as_vector(operand));
  }
  copy->mutateType(vector_of(instruction.getType()));
  m_builder.Insert(copy);
  Constant* folded = ConstantFoldInstruction(copy, m_function.getDataLayout());
  if (folded == nullptr) return copy;
  copy->eraseFromParent();
  return folded;
}

/// May be false although `condition` holds in all active lanes.
Value* widener::emit_all_lanes_agree(Value* condition) {
  if (m_shapes.guess(condition) != 0)
    return m_builder.CreateAndReduce(m_builder.CreateLogicalOr(m_builder.CreateNot(m_mask), as_vector(condition)));
  Value* holds = m_builder.getTrue();
  premise weakest = premise::none;
  Value* first = first_lane_of_guess(condition, holds, weakest);
  return m_builder.CreateAnd(holds, m_builder.CreateFreeze(first));
}

Value* widener::emit_division(const Instruction& division) {
  const auto opcode = static_cast<Instruction::BinaryOps>(division.getOpcode());
  Value* dividend = as_vector(division.getOperand(0));
  Value* divisor = as_vector(division.getOperand(1));
  Type* type = dividend->getType();
  if (type->getScalarSizeInBits() > 32) {
    if (!has_all_lanes()) divisor = m_builder.CreateSelect(m_mask, divisor, ConstantInt::get(type, 1));
    return m_builder.CreateBinOp(opcode, dividend, divisor);
  }
  // Processors divide no vectors of integers, but a double's quotient of two of 32 bits has the right integer part.
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const auto to_real = [&](Value* integer) {
    return m_builder.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, integer,
                                vector_of(m_builder.getDoubleTy()));
  };
  Value* real = m_builder.CreateFDiv(to_real(dividend), to_real(divisor));
  Value* quotient = m_builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, real, type);
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
  return m_builder.CreateSub(dividend, m_builder.CreateMul(quotient, divisor));
}

Value* widener::emit_intrinsic(const CallInst& call) {
  SmallVector<Value*, 4> arguments;
  if (is_adopted_math(&call)) {
    // What an inactive lane holds could send the whole vector down the library's slow path.
    for (Value* each : call.args()) {
      Value* lanes = as_vector(each);
      arguments.push_back(m_builder.CreateSelect(m_mask, lanes, ConstantFP::get(lanes->getType(), 0.5)));
    }
    return call_adopted_math(m_builder, call, arguments);
  }
  for (const Use& each : call.args())
    arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(call.getIntrinsicID(), each.getOperandNo(), nullptr)
                            ? held(each)
                            : as_vector(each));
  return m_builder.CreateIntrinsic(vector_of(call.getType()), call.getIntrinsicID(), arguments,
                                   isa<FPMathOperator>(call) ? call.getFastMathFlags() : FastMathFlags());
}

/// A loop that does all of `run` for one active lane after another. Gives the vectors of the results.
SmallVector<Value*, 4> widener::lane_by_lane(ArrayRef<const Instruction*> run, operand_source give_operands) {
  m_lane_arrays.clear();
  Value* all_active = mask_bits(m_mask);
  BasicBlock* before = m_builder.GetInsertBlock();
  BasicBlock* loop = new_block();
  m_builder.CreateBr(loop);
  m_builder.SetInsertPoint(loop);
  PHINode* waiting = m_builder.CreatePHI(all_active->getType(), 2);
  waiting->addIncoming(all_active, before);
  Value* lane = m_builder.CreateBinaryIntrinsic(Intrinsic::cttz, waiting, m_builder.getTrue());

  // Results collect in memory: inserting one into a vector at a variable place would stall each round.
  SmallVector<AllocaInst*, 4> arrays;
  value_map scalars;
  if (give_operands) give_operands(lane, *before, scalars);
  for (const Instruction* each : run) {
    SmallVector<Value*, 4> operands;
    for (Value* operand : each->operands()) {
      Value*& own = scalars[operand];
      if (own == nullptr) own = in_lane(operand, lane, before);
      operands.push_back(own);
    }
    Value* scalar = scalars[each] = copy_with(m_builder, *each, operands);
    for (const auto [index, type] : enumerate(fields_of(each->getType()))) {
      Value* field = each->getType()->isStructTy() ? m_builder.CreateExtractValue(scalar, index) : scalar;
      field = m_builder.CreateZExtOrBitCast(field, array_element(type));
      arrays.push_back(new_slot(vector_of(field->getType())));
      m_builder.CreateStore(field, m_builder.CreateGEP(field->getType(), arrays.back(), lane));
    }
  }
  // Clears the lowest bit that is set.
  Value* rest = m_builder.CreateAnd(waiting, m_builder.CreateSub(waiting, ConstantInt::get(waiting->getType(), 1)));
  waiting->addIncoming(rest, loop);
  BasicBlock* after = new_block();
  leave_loop_as_it_is(m_builder.CreateCondBr(m_builder.CreateIsNotNull(rest), loop, after));
  m_builder.SetInsertPoint(after);

  SmallVector<Value*, 4> results;
  auto* array = arrays.begin();
  for (const Instruction* each : run) {
    Value* result = each->getType()->isStructTy() ? PoisonValue::get(vector_of(each->getType())) : nullptr;
    for (const auto [index, type] : enumerate(fields_of(each->getType()))) {
      Value* field = m_builder.CreateLoad(vector_of(array_element(type)), *array++);
      field = m_builder.CreateTruncOrBitCast(field, vector_of(type));
      result = result != nullptr ? m_builder.CreateInsertValue(result, field, index) : field;
    }
    results.push_back(result);
  }
  return results;
}

} // namespace falx::cpu_passes
