// Writes LLVM's intrinsics out as plain instructions, which the driver's own optimiser knows again.
#include "compiler/link/spirv/stages.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

namespace falx::detail::device_link::spirv {
namespace {

class intrinsic_writer {
public:
  explicit intrinsic_writer(llvm::IntrinsicInst& call) : m_call(call), m_out(&call) {}

  /// Null if the back end knows the intrinsic, or it is unknown here too.
  llvm::Value* write() {
    using namespace llvm::Intrinsic;
    if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&m_call))
      return m_out.CreateSelect(m_out.CreateICmp(extreme->getPredicate(), x(), y()), x(), y());
    if (const auto* order = llvm::dyn_cast<llvm::CmpIntrinsic>(&m_call))
      return m_out.CreateSub(m_out.CreateZExt(m_out.CreateICmp(order->getGTPredicate(), x(), y()), type()),
                             m_out.CreateZExt(m_out.CreateICmp(order->getLTPredicate(), x(), y()), type()));
    if (const auto* checked = llvm::dyn_cast<llvm::BinaryOpIntrinsic>(&m_call)) return with_overflow(*checked);
    switch (m_call.getIntrinsicID()) {
    case llvm::Intrinsic::abs: return m_out.CreateSelect(m_out.CreateIsNeg(x()), m_out.CreateNeg(x()), x());
    case fshl: return funnel_shift(true);
    case fshr: return funnel_shift(false);
    case bswap: return reverse(8);
    case bitreverse: return reverse(1);
    case ctlz:
    case cttz:
    case ctpop: return count_bits();
    case is_fpclass: return classify();
    case minimum: return ieee_extreme(llvm::CmpInst::FCMP_OLT);
    case maximum: return ieee_extreme(llvm::CmpInst::FCMP_OGT);
    case llvm::Intrinsic::canonicalize: return x();
    case llvm::Intrinsic::lround:
    case llvm::Intrinsic::llround:
      return m_out.CreateFPToSI(call_builtin(m_out, "ocl_round", x()->getType(), x()), type());
    case llvm::Intrinsic::lrint:
    case llvm::Intrinsic::llrint:
      return m_out.CreateFPToSI(call_builtin(m_out, "ocl_rint", x()->getType(), x()), type());
    case llvm::Intrinsic::frexp: return with_second_result("ocl_frexp");
    case llvm::Intrinsic::modf: return with_second_result("ocl_modf");
    case llvm::Intrinsic::sincos: return with_second_result("ocl_sincos");
    case ptrmask: {
      llvm::Value* dropped = m_out.CreateAnd(m_out.CreatePtrToInt(x(), y()->getType()), m_out.CreateNot(y()));
      return m_out.CreatePtrAdd(x(), m_out.CreateNeg(dropped));
    }
    default: return nullptr;
    }
  }

private:
  llvm::Value* x() const { return m_call.getArgOperand(0); }
  llvm::Value* y() const { return m_call.getArgOperand(1); }
  llvm::Type* type() const { return m_call.getType(); }
  unsigned width() const { return x()->getType()->getScalarSizeInBits(); }
  llvm::Value* number(const llvm::APInt& value) { return m_out.getInt(value); }

  llvm::Value* pair(llvm::Value* first, llvm::Value* second) {
    return m_out.CreateInsertValue(m_out.CreateInsertValue(llvm::PoisonValue::get(type()), first, 0), second, 1);
  }

  llvm::Value* with_overflow(const llvm::BinaryOpIntrinsic& checked) {
    const llvm::Instruction::BinaryOps operation = checked.getBinaryOp();
    const bool is_signed = checked.isSigned();
    llvm::Value* result = m_out.CreateBinOp(operation, x(), y());
    llvm::Value* overflows = nullptr;
    if (operation == llvm::Instruction::Mul) {
      const auto widen = [&](llvm::Value* value) {
        return m_out.CreateIntCast(value, m_out.getIntNTy(2 * width()), is_signed);
      };
      overflows = m_out.CreateICmpNE(m_out.CreateMul(widen(x()), widen(y())), widen(result));
    } else if (!is_signed) {
      overflows =
          operation == llvm::Instruction::Add ? m_out.CreateICmpULT(result, x()) : m_out.CreateICmpULT(x(), y());
    } else {
      llvm::Value* other = m_out.CreateXor(y(), operation == llvm::Instruction::Add ? result : x());
      overflows = m_out.CreateIsNeg(m_out.CreateAnd(m_out.CreateXor(result, x()), other));
    }
    if (llvm::isa<llvm::WithOverflowInst>(checked)) return pair(result, overflows);
    llvm::Value* limit =
        is_signed ? m_out.CreateSelect(m_out.CreateIsNeg(x()), number(llvm::APInt::getSignedMinValue(width())),
                                       number(llvm::APInt::getSignedMaxValue(width())))
                  : number(operation == llvm::Instruction::Add ? llvm::APInt::getAllOnes(width())
                                                               : llvm::APInt::getZero(width()));
    return m_out.CreateSelect(overflows, limit, result);
  }

  /// The other half moves in two steps, since a shift by the whole width has no result.
  llvm::Value* funnel_shift(bool left) {
    llvm::Value* by = m_out.CreateURem(m_call.getArgOperand(2), m_out.getIntN(width(), width()));
    llvm::Value* rest = m_out.CreateSub(m_out.getIntN(width(), width() - 1), by);
    return left ? m_out.CreateOr(m_out.CreateShl(x(), by), m_out.CreateLShr(m_out.CreateLShr(y(), 1), rest))
                : m_out.CreateOr(m_out.CreateLShr(y(), by), m_out.CreateShl(m_out.CreateShl(x(), 1), rest));
  }

  llvm::Value* reverse(unsigned unit) {
    llvm::Value* result = m_out.getIntN(width(), 0);
    for (unsigned place = 0; place < width(); place += unit) {
      llvm::Value* part = m_out.CreateAnd(m_out.CreateLShr(x(), place), llvm::APInt::getLowBitsSet(width(), unit));
      result = m_out.CreateOr(result, m_out.CreateShl(part, width() - unit - place));
    }
    return result;
  }

  /// Word by word, from the end at which a count of zeros stops last.
  llvm::Value* count_bits() {
    const llvm::Intrinsic::ID kind = m_call.getIntrinsicID();
    const char* name = kind == llvm::Intrinsic::ctpop  ? "ocl_popcount"
                       : kind == llvm::Intrinsic::ctlz ? "ocl_clz"
                                                       : "ocl_ctz";
    const unsigned unit = width() <= 32 ? 32 : 64;
    const unsigned words = llvm::divideCeil(width(), unit);
    const unsigned padding = (words * unit) - width();
    llvm::Value* whole = m_out.CreateZExt(x(), m_out.getIntNTy(words * unit));
    if (kind == llvm::Intrinsic::cttz && padding != 0)
      whole = m_out.CreateOr(whole, llvm::APInt::getOneBitSet(words * unit, width()));
    llvm::Value* total = nullptr;
    for (unsigned i = 0; i < words; ++i) {
      const unsigned place = (kind == llvm::Intrinsic::cttz ? words - 1 - i : i) * unit;
      llvm::Value* part = m_out.CreateTrunc(m_out.CreateLShr(whole, place), m_out.getIntNTy(unit));
      llvm::Value* own = call_builtin(m_out, name, part->getType(), part);
      llvm::Value* sum = total != nullptr ? m_out.CreateAdd(total, own) : own;
      total = total == nullptr || kind == llvm::Intrinsic::ctpop
                  ? sum
                  : m_out.CreateSelect(m_out.CreateIsNull(part), sum, own);
    }
    if (kind == llvm::Intrinsic::ctlz) total = m_out.CreateSub(total, m_out.getIntN(unit, padding));
    return m_out.CreateZExtOrTrunc(total, type());
  }

  /// Each class is a range of magnitudes, with a sign.
  llvm::Value* classify() {
    const llvm::fltSemantics& format = x()->getType()->getFltSemantics();
    const llvm::APInt zero = llvm::APInt::getZero(width());
    const llvm::APInt normal = llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt();
    const llvm::APInt infinite = llvm::APFloat::getInf(format).bitcastToAPInt();
    const llvm::APInt quiet = llvm::APFloat::getQNaN(format).bitcastToAPInt();
    const llvm::APInt end = llvm::APInt::getSignMask(width());
    const std::tuple<unsigned, unsigned, llvm::APInt, llvm::APInt> classes[] = {
        {llvm::fcPosZero, llvm::fcNegZero, zero, zero + 1},
        {llvm::fcPosSubnormal, llvm::fcNegSubnormal, zero + 1, normal},
        {llvm::fcPosNormal, llvm::fcNegNormal, normal, infinite},
        {llvm::fcPosInf, llvm::fcNegInf, infinite, infinite + 1},
        {llvm::fcSNan, llvm::fcSNan, infinite + 1, quiet},
        {llvm::fcQNan, llvm::fcQNan, quiet, end}};
    const std::uint64_t wanted = llvm::cast<llvm::ConstantInt>(y())->getZExtValue();
    llvm::Value* bits = m_out.CreateBitCast(x(), m_out.getIntNTy(width()));
    llvm::Value* result = m_out.getFalse();
    for (const auto& [positive, negative, first, last] : classes) {
      const bool plus = (wanted & positive) != 0;
      const bool minus = (wanted & negative) != 0;
      if (!plus && !minus) continue;
      llvm::Value* key = !minus ? bits : plus ? m_out.CreateAnd(bits, ~end) : m_out.CreateXor(bits, end);
      result = m_out.CreateOr(m_out.CreateICmpULT(m_out.CreateSub(key, number(first)), number(last - first)), result);
    }
    return result;
  }

  /// A NaN wins, and -0 is less than 0.
  llvm::Value* ieee_extreme(llvm::CmpInst::Predicate wins) {
    llvm::Value* negative = m_out.CreateIsNeg(m_out.CreateBitCast(x(), m_out.getIntNTy(width())));
    llvm::Value* wins_tie = wins == llvm::CmpInst::FCMP_OLT ? negative : m_out.CreateNot(negative);
    llvm::Value* first = m_out.CreateSelect(m_out.CreateFCmpOEQ(x(), y()), wins_tie, m_out.CreateFCmp(wins, x(), y()));
    return m_out.CreateSelect(m_out.CreateOr(first, m_out.CreateFCmpUNO(x(), x())), x(), y());
  }

  llvm::Value* with_second_result(const char* name) {
    llvm::Type* second = type()->getStructElementType(1);
    llvm::Value* slot = llvm::IRBuilder<>(&m_call.getFunction()->front().front()).CreateAlloca(second);
    llvm::Value* first = call_builtin(m_out, name, x()->getType(), {x(), slot}, second);
    return pair(first, m_out.CreateLoad(second, slot));
  }

  llvm::IntrinsicInst& m_call;
  llvm::IRBuilder<> m_out;
};

/// The widest words that the alignment and a constant length allow.
void write_fill_loop(llvm::MemSetInst& fill) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(fill.getLength());
  if (length == nullptr || length->isZero()) return llvm::expandMemSetAsLoop(&fill);
  const llvm::Align unit =
      llvm::commonAlignment(std::min(fill.getDestAlign().valueOrOne(), llvm::Align(8)), length->getZExtValue());
  llvm::IRBuilder<> builder(&fill);
  const auto bits = static_cast<unsigned>(8 * unit.value());
  llvm::Value* word = builder.CreateMul(builder.CreateZExt(fill.getValue(), builder.getIntNTy(bits)),
                                        builder.getInt(llvm::APInt::getSplat(bits, llvm::APInt(8, 1))));
  const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(
      builder.getInt64(length->getZExtValue() / unit.value()), fill.getIterator());
  builder.SetInsertPoint(body);
  builder.CreateAlignedStore(word, builder.CreateInBoundsGEP(word->getType(), fill.getRawDest(), index), unit);
}

/// The loop compares the two pointers, which must so be of one space.
void write_move_loop(llvm::MemMoveInst& move) {
  llvm::IRBuilder<> builder(&move);
  const auto generic = [&](llvm::Value* pointer) {
    return builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(generic_space));
  };
  llvm::CallInst* general =
      builder.CreateMemMove(generic(move.getRawDest()), move.getDestAlign(), generic(move.getRawSource()),
                            move.getSourceAlign(), move.getLength());
  llvm::expandMemMoveAsLoop(llvm::cast<llvm::MemMoveInst>(general), llvm::TargetTransformInfo(move.getDataLayout()));
  general->eraseFromParent();
}

bool is_only_a_hint(const llvm::CallInst& call) {
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call);
  return call.isInlineAsm() ||
         (intrinsic != nullptr && call.use_empty() &&
          (intrinsic->isAssumeLikeIntrinsic() || call.getIntrinsicID() == llvm::Intrinsic::prefetch));
}

} // namespace

void lower_intrinsics(llvm::Function& kernel) {
  for (llvm::CallInst* call : all_in<llvm::CallInst>(kernel)) {
    auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call);
    llvm::Value* value = nullptr;
    if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(call))
      write_fill_loop(*fill);
    else if (auto* move = llvm::dyn_cast<llvm::MemMoveInst>(call))
      write_move_loop(*move);
    else if (!is_only_a_hint(*call) &&
             (intrinsic == nullptr || (value = intrinsic_writer(*intrinsic).write()) == nullptr))
      continue;
    replace(*call, value);
  }
}

} // namespace falx::detail::device_link::spirv
