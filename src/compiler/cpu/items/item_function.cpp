#include "compiler/cpu/items/item_function.hpp"

#include <falx/target/cpu/scheduler.hpp>

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::cpu_passes {
namespace {

bool is_parameter(const Value* value, parameter which) {
  const auto* found = dyn_cast<Argument>(value);
  return found != nullptr && found->getArgNo() == static_cast<unsigned>(which);
}

} // namespace

FunctionType* item_function_type(LLVMContext& context) {
  SmallVector<Type*, 16> types(static_cast<unsigned>(parameter::x), PointerType::getUnqual(context));
  types.resize(static_cast<unsigned>(parameter::count), Type::getInt64Ty(context));
  return FunctionType::get(Type::getInt1Ty(context), types, false);
}

bool points_into(const Value* pointer, parameter which) { return is_parameter(getUnderlyingObject(pointer), which); }

std::optional<std::uint64_t> offset_from(const Value* pointer, parameter which) {
  const auto* base = dyn_cast<Argument>(getUnderlyingObject(pointer));
  if (base == nullptr || !is_parameter(base, which)) return std::nullopt;
  APInt offset(64, 0);
  if (pointer->stripAndAccumulateConstantOffsets(base->getParent()->getDataLayout(), offset, true) != base)
    return std::nullopt;
  return offset.getZExtValue();
}

bool is_invariant_read(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    return call->hasFnAttr(Attribute::Speculatable) && call->doesNotAccessMemory() &&
           all_of(call->args(), IsaPred<Constant>);
  const auto* load = dyn_cast<LoadInst>(&instruction);
  if (load == nullptr || !load->isSimple()) return false;
  const Value* address = load->getPointerOperand();
  if (const auto offset = offset_from(address, parameter::body))
    return *offset < argument(*load->getFunction(), parameter::body)->getDereferenceableBytes();
  return offset_from(address, parameter::state) || offset_from(address, parameter::inputs);
}

bool is_index_arithmetic(const Instruction& instruction) {
  return instruction.getType()->isIntOrPtrTy() &&
         isa<BinaryOperator, CastInst, GetElementPtrInst, ICmpInst, SelectInst, MinMaxIntrinsic>(instruction);
}

bool has_item_effect(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  if (store != nullptr) return !points_into(store->getPointerOperand(), parameter::outputs);
  return instruction.mayHaveSideEffects() && !isa<AssumeInst>(instruction);
}

bool has_hidden_effects(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && !isa<IntrinsicInst>(call) && !call->onlyReadsMemory() && !call->onlyAccessesArgMemory() &&
         !call->doesNotReturn();
}

Value* copy_with(IRBuilderBase& builder, const Instruction& instruction, ArrayRef<Value*> operands) {
  if (!instruction.mayReadOrWriteMemory() && !isa<AllocaInst>(instruction) && all_of(operands, IsaPred<Constant>)) {
    const auto constants = to_vector(map_range(operands, [](Value* operand) { return cast<Constant>(operand); }));
    if (Constant* folded = ConstantFoldInstOperands(&instruction, constants, instruction.getDataLayout()))
      return folded;
  }
  Instruction* copy = instruction.clone();
  for (const auto [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  builder.Insert(copy)->setDebugLoc(builder.getCurrentDebugLocation());
  return copy;
}

Value* recompute(IRBuilderBase& builder, Value* value, value_map& known, copier copy) {
  if (Value* found = known.lookup(value)) return found;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr) return value;
  SmallVector<Value*, 4> operands;
  for (Value* operand : instruction->operands()) operands.push_back(recompute(builder, operand, known, copy));
  return known[value] = copy(builder, *instruction, operands);
}

Type* stored_type(Type* type) { return type->isIntegerTy(1) ? Type::getInt8Ty(type->getContext()) : type; }

Value* element_address(IRBuilderBase& builder, Value* base, std::uint64_t offset, Value* index, std::uint64_t size) {
  Value* start = builder.CreateInBoundsPtrAdd(base, builder.getInt64(offset));
  if (index == nullptr) return start;
  return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), size), start, index);
}

std::uint64_t byte_layout::add(std::uint64_t size, Align alignment) {
  const std::uint64_t offset = alignTo(m_size, alignment);
  m_size = offset + size;
  return offset;
}

std::uint64_t byte_layout::add_per_item(std::uint64_t size) {
  // Without the gap, an item's elements of all arrays would share one set of the cache.
  constexpr std::uint64_t gap = 384;
  return add((size * detail::cpu::largest_work_group) + gap, Align(128));
}

bool calls(const Value* value, StringRef prefix) {
  const auto* call = dyn_cast<CallBase>(value);
  return call != nullptr && call->getCalledFunction() != nullptr &&
         call->getCalledFunction()->getName().starts_with(prefix);
}

CallInst* call_by_name(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  const auto types = to_vector(map_range(arguments, [](Value* each) { return each->getType(); }));
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
}

void emit_compiler_barrier(IRBuilderBase& builder) {
  builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "", "~{memory}", true))
      ->setDoesNotThrow();
}

void leave_loop_as_it_is(BranchInst* back_edge) {
  LLVMContext& context = back_edge->getContext();
  Metadata* one = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1));
  MDNode* loop =
      MDNode::getDistinct(context, {nullptr, MDNode::get(context, {MDString::get(context, "llvm.loop.unroll.disable")}),
                                    MDNode::get(context, {MDString::get(context, "llvm.loop.isvectorized"), one})});
  loop->replaceOperandWith(0, loop);
  back_edge->setMetadata(LLVMContext::MD_loop, loop);
}

void locate_in_function(IRBuilderBase& builder) {
  if (DISubprogram* scope = builder.GetInsertBlock()->getParent()->getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(builder.getContext(), 0, 0, scope));
}

} // namespace falx::cpu_passes
