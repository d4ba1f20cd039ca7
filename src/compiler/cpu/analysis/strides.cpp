#include "compiler/cpu/analysis/strides.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <bit>

namespace falx::cpu_passes {
namespace {

/// With larger strides the premises would seldom hold.
constexpr std::int64_t largest_stride_without_wrap = 1 << 16;
constexpr std::int64_t largest_stride_in_pattern = 8;

unsigned bits_of(const Value* value) {
  return value->getType()->isPointerTy() ? 64 : value->getType()->getScalarSizeInBits();
}

std::uint64_t magnitude(std::int64_t stride) { return stride < 0 ? 0 - static_cast<std::uint64_t>(stride) : stride; }

bool is_sum(const Instruction& instruction) {
  const auto* bits = dyn_cast<PossiblyDisjointInst>(&instruction);
  return instruction.getOpcode() == Instruction::Add || (bits != nullptr && bits->isDisjoint());
}

/// A zext that is promised no negative value is taken as a sext, which keeps `i - 1` evenly spaced around 0.
bool extends_sign(const Instruction& instruction) {
  return isa<SExtInst>(instruction) || (isa<ZExtInst>(instruction) && instruction.hasNonNeg());
}

/// The bits below the lowest one of the stride are the same in all lanes.
std::uint64_t fixed_low_bits(std::int64_t stride) { return (magnitude(stride) & (0 - magnitude(stride))) - 1; }

/// Whether `x & mask` is expected to keep the bits of x that differ between lanes, as `i & (n - 1)` does.
bool keeps_low_bits(const Value* mask, std::int64_t stride) {
  using namespace PatternMatch;
  if (const auto* constant = dyn_cast<ConstantInt>(mask))
    return (constant->getZExtValue() & (fixed_low_bits(stride) + 1)) != 0;
  return match(mask, m_ZExtOrSExtOrSelf(m_CombineOr(m_Add(m_Value(), m_AllOnes()), m_Not(m_Value()))));
}

std::optional<std::uint64_t> address_stride(const GetElementPtrInst& address, ArrayRef<std::int64_t> strides) {
  std::uint64_t total = strides[0];
  unsigned operand = 1;
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index, ++operand) {
    if (strides[operand] == 0) continue;
    if (bits_of(index.getOperand()) != 64) return std::nullopt;
    total += strides[operand] * index.getSequentialElementStride(address.getDataLayout()).getFixedValue();
  }
  return total;
}

/// The rules of modular arithmetic, which always hold.
std::optional<std::uint64_t> exact_stride(const Instruction& instruction, ArrayRef<std::int64_t> strides) {
  const auto stride = [&](unsigned operand) { return static_cast<std::uint64_t>(strides[operand]); };
  if (is_sum(instruction)) return stride(0) + stride(1);
  const auto* constant = instruction.isBinaryOp() ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  switch (instruction.getOpcode()) {
  case Instruction::Sub: return stride(0) - stride(1);
  case Instruction::Mul:
    if (constant != nullptr) return stride(0) * constant->getZExtValue();
    break;
  case Instruction::Shl:
    if (constant != nullptr && constant->getZExtValue() < 64) return stride(0) << constant->getZExtValue();
    break;
  case Instruction::Xor:
    if (constant != nullptr && constant->isMinusOne()) return 0 - stride(0);
    break;
  case Instruction::Select:
    if (strides[0] == 0 && strides[1] == strides[2]) return stride(1);
    break;
  case Instruction::IntToPtr:
    if (bits_of(instruction.getOperand(0)) == 64) return stride(0);
    break;
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::Freeze: return stride(0);
  case Instruction::GetElementPtr: return address_stride(cast<GetElementPtrInst>(instruction), strides);
  default: break;
  }
  return std::nullopt;
}

/// The one operand whose lanes differ.
unsigned moving_operand(ArrayRef<std::int64_t> strides) {
  return find_if(strides, [](std::int64_t stride) { return stride != 0; }) - strides.begin();
}

/// The rules for an instruction with one operand whose lanes differ.
std::optional<stride_rule> conditional_rule(const Instruction& instruction, unsigned moving, std::int64_t stride,
                                            unsigned width) {
  const std::uint64_t reach = magnitude(stride) * width;
  const stride_rule same{stride, premise::pattern};
  const stride_rule uniform{0, premise::pattern};
  if (isa<SExtInst, ZExtInst>(instruction)) return stride_rule{stride, premise::no_wrap};
  if (isa<SelectInst, MinMaxIntrinsic>(instruction)) return same;
  if (isa<ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isIntegerTy()) return uniform;
  if (!instruction.isBinaryOp()) return std::nullopt;

  const Value* other = instruction.getOperand(1 - moving);
  const auto* constant = dyn_cast<ConstantInt>(other);
  const std::uint64_t number = constant != nullptr ? constant->getZExtValue() : 0;
  if (instruction.isIntDivRem()) {
    if (moving != 0 || stride < 0 || (constant != nullptr && number < reach)) return std::nullopt;
    return is_contained({Instruction::URem, Instruction::SRem}, instruction.getOpcode()) ? same : uniform;
  }
  switch (instruction.getOpcode()) {
  case Instruction::LShr:
  case Instruction::AShr:
    if (moving != 0 || number >= 63) break;
    if (constant != nullptr && number <= static_cast<unsigned>(std::countr_zero(magnitude(stride))))
      return stride_rule{stride >> number, premise::no_wrap};
    if (constant == nullptr || reach <= std::uint64_t{1} << number) return uniform;
    break;
  case Instruction::And:
    if (keeps_low_bits(other, stride)) {
      const int kept = std::countr_one(number | fixed_low_bits(stride));
      if (constant == nullptr) return same;
      if (kept >= 24) return stride_rule{stride, premise::no_wrap};
      if (reach <= std::uint64_t{1} << kept) return same;
      break;
    }
    [[fallthrough]];
  case Instruction::Or:
  case Instruction::Xor:
    if ((number & (std::bit_ceil(reach) - 1) & ~fixed_low_bits(stride)) != 0) break;
    return instruction.getOpcode() == Instruction::And ? uniform : same;
  default: break;
  }
  return std::nullopt;
}

/// Builds the tests on the one operand whose lanes differ.
struct premise_builder {
  IRBuilderBase& builder;
  Value* first;
  std::int64_t stride;
  Value* span;
  Value* last = builder.CreateAdd(first, span);
  Value* low = stride > 0 ? first : last;
  Value* high = stride > 0 ? last : first;

  Value* no_wrap(bool is_signed) const {
    return is_signed ? builder.CreateICmpSLT(low, high) : builder.CreateICmpULT(low, high);
  }

  /// Ones in the bits that may differ between lanes.
  Value* moving_bits() const {
    Value* zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, builder.CreateXor(first, last), builder.getTrue());
    return builder.CreateAnd(
        builder.CreateLShr(Constant::getAllOnesValue(first->getType()), zeros),
        ConstantInt::getSigned(first->getType(), static_cast<std::int64_t>(~fixed_low_bits(stride))));
  }

  Value* avoids_moving_bits(Value* bits) const {
    // The lanes differ below some bit: with a constant, that is one test on the bits from its lowest upwards.
    if (const auto* constant = dyn_cast<ConstantInt>(bits)) {
      const std::uint64_t relevant = constant->getZExtValue() & ~fixed_low_bits(stride);
      if (relevant == 0) return builder.getTrue();
      return builder.CreateIsNull(builder.CreateLShr(builder.CreateXor(first, last), std::countr_zero(relevant)));
    }
    return builder.CreateIsNull(builder.CreateAnd(bits, moving_bits()));
  }

  Value* compares_alike(CmpInst::Predicate predicate, Value* other) const {
    if (ICmpInst::isEquality(predicate)) // `other` is outside [low, high], in one unsigned comparison
      return builder.CreateICmpUGT(builder.CreateSub(other, low), builder.CreateSub(high, low));
    return builder.CreateAnd(
        no_wrap(ICmpInst::isSigned(predicate)),
        builder.CreateICmpEQ(builder.CreateICmp(predicate, first, other), builder.CreateICmp(predicate, last, other)));
  }

  Value* has_one_quotient(const Instruction& division, Value* divisor) const {
    const bool is_signed = is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
    Value* one = ConstantInt::get(first->getType(), 1);
    Value* safe = builder.CreateBinaryIntrinsic(is_signed ? Intrinsic::smax : Intrinsic::umax,
                                                builder.CreateFreeze(divisor), one);
    Value* rest = is_signed ? builder.CreateSRem(first, safe) : builder.CreateURem(first, safe);
    Value* holds = builder.CreateAnd(no_wrap(is_signed), builder.CreateICmpULT(builder.CreateAdd(rest, span), safe));
    return is_signed ? builder.CreateAnd(holds, builder.CreateIsNotNeg(first)) : holds;
  }
};

} // namespace

std::optional<stride_rule> find_stride_rule(const Instruction& instruction, ArrayRef<std::int64_t> strides,
                                            unsigned width) {
  const unsigned moving = moving_operand(strides);
  assert(moving < strides.size());
  const auto is_index = [](const Value* value) {
    return value->getType()->isIntOrPtrTy() && bits_of(value) >= 8 && bits_of(value) <= 64;
  };
  if (!is_index(instruction.getOperand(moving)) || !(is_index(&instruction) || isa<ICmpInst>(instruction)))
    return std::nullopt;
  if (const auto exact = exact_stride(instruction, strides))
    return stride_rule{SignExtend64(*exact, bits_of(&instruction))};

  const std::int64_t stride = strides[moving];
  if (count_if(strides, [](std::int64_t each) { return each != 0; }) != 1 ||
      magnitude(stride) > (std::uint64_t{1} << (bits_of(instruction.getOperand(moving)) - 1)) / width / 2)
    return std::nullopt;
  const auto rule = conditional_rule(instruction, moving, stride, width);
  if (!rule || (rule->needs == premise::pattern ? magnitude(stride) > largest_stride_in_pattern
                                                : magnitude(rule->stride) > largest_stride_without_wrap))
    return std::nullopt;
  return rule;
}

Value* emit_first_lane(IRBuilderBase& builder, const Instruction& instruction, ArrayRef<Value*> firsts) {
  if (is_sum(instruction)) return builder.CreateAdd(firsts[0], firsts[1]);
  if (extends_sign(instruction)) return builder.CreateSExt(firsts[0], instruction.getType());
  SmallVector<Value*, 4> operands(firsts);
  if (instruction.isIntDivRem() && !isa<ConstantInt>(operands[1])) {
    Type* type = instruction.getType();
    Value* divisor = builder.CreateFreeze(operands[1]);
    Value* traps = builder.CreateIsNull(divisor);
    if (is_contained({Instruction::SDiv, Instruction::SRem}, instruction.getOpcode())) {
      operands[0] = builder.CreateFreeze(operands[0]);
      Value* is_lowest = builder.CreateICmpEQ(operands[0], builder.getInt(APInt::getSignedMinValue(bits_of(divisor))));
      traps = builder.CreateOr(traps, builder.CreateAnd(is_lowest, builder.CreateIsNull(builder.CreateNot(divisor))));
    }
    operands[1] = builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor);
  }
  Value* result = copy_with(builder, instruction, operands);
  if (auto* copy = dyn_cast<Instruction>(result); copy != nullptr && !is_invariant_read(instruction)) {
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
  }
  return result;
}

Value* emit_premise(IRBuilderBase& builder, const Instruction& instruction, ArrayRef<Value*> firsts,
                    ArrayRef<std::int64_t> strides, unsigned width) {
  const unsigned moving = moving_operand(strides);
  if (isa<SelectInst>(instruction)) return moving == 1 ? firsts[0] : builder.CreateNot(firsts[0]);
  const std::int64_t stride = strides[moving];
  const premise_builder lanes{builder, firsts[moving], stride,
                              ConstantInt::getSigned(firsts[moving]->getType(), stride * (width - 1))};
  if (isa<CastInst>(instruction)) return lanes.no_wrap(extends_sign(instruction));

  Value* other = firsts[1 - moving];
  if (const auto* compare = dyn_cast<ICmpInst>(&instruction))
    return lanes.compares_alike(moving == 0 ? compare->getPredicate() : compare->getSwappedPredicate(), other);
  if (const auto* clamp = dyn_cast<MinMaxIntrinsic>(&instruction)) {
    const auto wins = ICmpInst::getNonStrictPredicate(clamp->getPredicate());
    Value* nearest = ICmpInst::isLE(wins) ? lanes.high : lanes.low;
    return builder.CreateAnd(lanes.no_wrap(clamp->isSigned()), builder.CreateICmp(wins, nearest, other));
  }
  if (instruction.isIntDivRem()) return lanes.has_one_quotient(instruction, other);
  if (instruction.isShift()) {
    if (find_stride_rule(instruction, strides, width).value_or(stride_rule{}).needs == premise::no_wrap)
      return lanes.no_wrap(instruction.isArithmeticShift());
    return builder.CreateIsNull(builder.CreateLShr(builder.CreateXor(lanes.first, lanes.last), other));
  }
  const bool keeps =
      instruction.getOpcode() == Instruction::And && keeps_low_bits(instruction.getOperand(1 - moving), stride);
  return lanes.avoids_moving_bits(keeps ? builder.CreateNot(other) : other);
}

} // namespace falx::cpu_passes
