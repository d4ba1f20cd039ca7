#include "compiler/cpu/analysis/prices.hpp"

#include "compiler/cpu/widen/vector_math.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::cpu_passes {
namespace {

constexpr auto throughput = TargetTransformInfo::TCK_RecipThroughput;

// LLVM does not look into calls, and takes an atomic operation for a simple one.
constexpr double math_function = 40;
constexpr double other_function = 20;
constexpr double locked_update = 30;
constexpr double unlocked_update = 5;

double as_number(InstructionCost cost) {
  return cost.isValid() ? static_cast<double>(cost.getValue()) : other_function;
}

Type* widened(Type* type, unsigned width) {
  return VectorType::isValidElementType(type) ? FixedVectorType::get(type, width) : type;
}

/// The widener divides integers of up to 32 bits as doubles.
InstructionCost division_price(const TargetTransformInfo& target, Type* integers, unsigned width) {
  Type* reals = widened(Type::getDoubleTy(integers->getContext()), width);
  const auto convert = [&](unsigned opcode, Type* to, Type* from) {
    return target.getCastInstrCost(opcode, to, from, TargetTransformInfo::CastContextHint::None, throughput);
  };
  return (convert(Instruction::SIToFP, reals, integers) * 2) + target.getArithmeticInstrCost(Instruction::FDiv, reals) +
         convert(Instruction::FPToSI, integers, reals);
}

InstructionCost arithmetic_price(const TargetTransformInfo& target, const Instruction& instruction, unsigned width) {
  Type* type = widened(instruction.getType(), width);
  const Value* last = instruction.getOperand(instruction.getNumOperands() - 1);
  if (instruction.isIntDivRem() && !isa<Constant>(last) && type->getScalarSizeInBits() <= 32)
    return division_price(target, type, width);
  TargetTransformInfo::OperandValueInfo second = TargetTransformInfo::getOperandInfo(last);
  if (!isa<Constant>(last)) second = {};
  return target.getArithmeticInstrCost(instruction.getOpcode(), type, throughput, {}, second);
}

} // namespace

double scalar_price(const TargetTransformInfo& target, const Instruction& instruction) {
  if (is_adopted_math(&instruction) || instruction.getOpcode() == Instruction::FRem) return math_function;
  if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) return other_function;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread ? unlocked_update : locked_update;
  const double own = as_number(target.getInstructionCost(&instruction, throughput));
  // The tables of x86 have no throughput for a scalar division.
  if (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1)))
    return std::max<double>(own, TargetTransformInfo::TCC_Expensive * 2);
  return own;
}

double latency(const TargetTransformInfo& target, const Instruction& instruction) {
  if (is_adopted_math(&instruction)) return math_function;
  return as_number(target.getInstructionCost(&instruction, TargetTransformInfo::TCK_Latency));
}

double vector_price(const TargetTransformInfo& target, const Instruction& instruction, unsigned width) {
  Type* type = widened(instruction.getType(), width);
  const auto operand_type = [&](const Value* operand) { return widened(operand->getType(), width); };
  if (is_adopted_math(&instruction)) return math_function * std::max(1U, target.getNumberOfParts(type));
  if (isa<BinaryOperator, UnaryOperator>(instruction)) return as_number(arithmetic_price(target, instruction, width));
  if (isa<CastInst>(instruction))
    return as_number(target.getCastInstrCost(instruction.getOpcode(), type, operand_type(instruction.getOperand(0)),
                                             TargetTransformInfo::CastContextHint::None, throughput));
  if (const auto* test = dyn_cast<CmpInst>(&instruction))
    return as_number(
        target.getCmpSelInstrCost(test->getOpcode(), operand_type(test->getOperand(0)), type, test->getPredicate()));
  if (isa<SelectInst>(instruction))
    return as_number(target.getCmpSelInstrCost(Instruction::Select, type, operand_type(instruction.getOperand(0)),
                                               CmpInst::BAD_ICMP_PREDICATE));
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (intrinsic == nullptr) return 0; // an address is paid for where it is used
  const auto types = to_vector(map_range(intrinsic->args(), operand_type));
  return as_number(target.getIntrinsicInstrCost({intrinsic->getIntrinsicID(), type, types}, throughput));
}

double contiguous_price(const TargetTransformInfo& target, const Instruction& access, unsigned width, bool masked) {
  Type* type = widened(getLoadStoreType(&access), width);
  const Align alignment = getLoadStoreAlignment(&access);
  const Intrinsic::ID with_mask = isa<LoadInst>(access) ? Intrinsic::masked_load : Intrinsic::masked_store;
  const InstructionCost whole = target.getMemoryOpCost(access.getOpcode(), type, alignment, 0);
  if (!masked) return as_number(whole);
  // Where the target has no such instruction, the widener makes a whole access if all lanes are there.
  return as_number(target.isLegalMaskedLoad(type, alignment, 0)
                       ? target.getMemIntrinsicInstrCost({with_mask, type, alignment}, throughput)
                       : whole + width / 2);
}

double interleaved_price(const TargetTransformInfo& target, const Instruction& access, unsigned width,
                         unsigned spacing) {
  return as_number(target.getInterleavedMemoryOpCost(Instruction::Load,
                                                     widened(getLoadStoreType(&access), width * spacing), spacing, {0},
                                                     getLoadStoreAlignment(&access), 0));
}

double lane_price(const TargetTransformInfo& target, Type* type, unsigned width) {
  if (!VectorType::isValidElementType(type)) return 1;
  return as_number(target.getScalarizationOverhead(FixedVectorType::get(type, width), APInt::getAllOnes(width), false,
                                                   true, throughput)) /
         width;
}

unsigned register_file_bits(const TargetTransformInfo& target, const Function& function) {
  return target.getNumberOfRegisters(target.getRegisterClassForType(true)) * vector_bits(function);
}

} // namespace falx::cpu_passes
