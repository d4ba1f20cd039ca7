// SPIR-V has integers of 8, 16, 32 and 64 bits. Any other of up to 128 becomes two words, whose spare bits are zero.
#include "compiler/link/spirv/stages.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

namespace falx::detail::device_link::spirv {
namespace {

bool is_odd(const llvm::Value* value) {
  const llvm::Type* type = value->getType();
  return type->isIntegerTy() && !llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
}

bool involves_odd(const llvm::Instruction& instruction) {
  return is_odd(&instruction) || llvm::any_of(instruction.operand_values(), is_odd);
}

unsigned width_of(const llvm::Value* value) { return value->getType()->getScalarSizeInBits(); }

struct two_words {
  llvm::Value* low;
  llvm::Value* high;
};

class integer_splitter {
public:
  explicit integer_splitter(llvm::Function& function)
      : m_out(function.getContext(), llvm::InstSimplifyFolder(function.getDataLayout())) {}

  /// Every operand, but those of a phi, must have been added.
  void add(llvm::Instruction& old) {
    if (width_of(&old) > 128) refuse("it has an integer of more than 128 bits");
    m_out.SetInsertPoint(&old);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&old)) return write_store(*store);
    if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(old)) return old.replaceAllUsesWith(to_real(old));
    const two_words result = compute(old);
    if (is_odd(&old))
      m_parts[&old] = llvm::isa<llvm::PHINode>(old) ? result : cut(result, width_of(&old));
    else
      old.replaceAllUsesWith(m_out.CreateZExtOrTrunc(result.low, old.getType()));
  }

  void complete(llvm::PHINode& old) {
    for (unsigned i = 0; i < old.getNumIncomingValues(); ++i) {
      const two_words given = parts(old.getIncomingValue(i));
      llvm::cast<llvm::PHINode>(m_parts[&old].low)->addIncoming(given.low, old.getIncomingBlock(i));
      llvm::cast<llvm::PHINode>(m_parts[&old].high)->addIncoming(given.high, old.getIncomingBlock(i));
    }
  }

private:
  llvm::Value* zero() { return m_out.getInt64(0); }
  llvm::Value* word(llvm::Value* value) { return m_out.CreateZExt(value, m_out.getInt64Ty()); }
  two_words constant(const llvm::APInt& value) {
    const llvm::APInt wide = value.zextOrTrunc(128);
    return {m_out.getInt(wide.trunc(64)), m_out.getInt(wide.extractBits(64, 64))};
  }

  two_words parts(llvm::Value* value) {
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value)) return constant(number->getValue());
    if (llvm::isa<llvm::UndefValue>(value)) return {zero(), zero()};
    return is_odd(value) ? m_parts.at(value) : two_words{word(value), zero()};
  }

  two_words signed_parts(llvm::Value* value) {
    const unsigned width = width_of(value);
    const auto extend = [&](llvm::Value* part, unsigned spare) {
      return m_out.CreateAShr(m_out.CreateShl(part, spare), spare);
    };
    const two_words x = parts(value);
    if (width > 64) return {x.low, extend(x.high, 128 - width)};
    llvm::Value* low = extend(x.low, 64 - width);
    return {low, m_out.CreateAShr(low, 63)};
  }

  two_words each_word(llvm::Instruction::BinaryOps operation, two_words x, two_words y) {
    return {m_out.CreateBinOp(operation, x.low, y.low), m_out.CreateBinOp(operation, x.high, y.high)};
  }
  two_words cut(two_words x, unsigned width) {
    return each_word(llvm::Instruction::And, x, constant(llvm::APInt::getAllOnes(width)));
  }
  two_words choose(llvm::Value* first, two_words x, two_words y) {
    return {m_out.CreateSelect(first, x.low, y.low), m_out.CreateSelect(first, x.high, y.high)};
  }

  /// `amount` is less than 128. What crosses between the words moves in two steps, since a shift by 64 has no result.
  two_words shift(llvm::Instruction::BinaryOps kind, two_words x, llvm::Value* amount) {
    llvm::Value* by = m_out.CreateAnd(amount, 63);
    llvm::Value* rest = m_out.CreateXor(by, 63);
    llvm::Value* is_short = m_out.CreateICmpULT(amount, m_out.getInt64(64));
    if (kind == llvm::Instruction::Shl) {
      llvm::Value* low = m_out.CreateShl(x.low, by);
      llvm::Value* crossing = m_out.CreateLShr(m_out.CreateLShr(x.low, 1), rest);
      return choose(is_short, {low, m_out.CreateOr(m_out.CreateShl(x.high, by), crossing)}, {zero(), low});
    }
    llvm::Value* high = m_out.CreateBinOp(kind, x.high, by);
    llvm::Value* crossing = m_out.CreateShl(m_out.CreateShl(x.high, 1), rest);
    return choose(is_short, {m_out.CreateOr(m_out.CreateLShr(x.low, by), crossing), high},
                  {high, kind == llvm::Instruction::AShr ? m_out.CreateAShr(x.high, 63) : zero()});
  }

  two_words arithmetic(llvm::BinaryOperator& old) {
    using enum llvm::Instruction::BinaryOps;
    const llvm::Instruction::BinaryOps operation = old.getOpcode();
    const bool is_signed = operation == AShr || operation == SDiv || operation == SRem;
    const two_words x = is_signed ? signed_parts(old.getOperand(0)) : parts(old.getOperand(0));
    const two_words y = is_signed && !old.isShift() ? signed_parts(old.getOperand(1)) : parts(old.getOperand(1));
    if (width_of(&old) < 64) return {m_out.CreateBinOp(operation, x.low, y.low), zero()};
    if (old.isShift()) return shift(operation, x, y.low);
    if (operation == Mul) {
      llvm::Value* across = m_out.CreateAdd(m_out.CreateMul(x.low, y.high), m_out.CreateMul(x.high, y.low));
      return {m_out.CreateMul(x.low, y.low),
              m_out.CreateAdd(call_builtin(m_out, "ocl_u_mul_hi", m_out.getInt64Ty(), {x.low, y.low}), across)};
    }
    const two_words result = each_word(operation, x, y);
    if (old.isBitwiseLogicOp()) return result;
    llvm::Value* carry = operation == Add ? m_out.CreateICmpULT(result.low, x.low) : m_out.CreateICmpULT(x.low, y.low);
    return {result.low, m_out.CreateBinOp(operation, result.high, word(carry))};
  }

  llvm::Value* compare(llvm::ICmpInst& old) {
    const two_words x = old.isSigned() ? signed_parts(old.getOperand(0)) : parts(old.getOperand(0));
    const two_words y = old.isSigned() ? signed_parts(old.getOperand(1)) : parts(old.getOperand(1));
    return m_out.CreateSelect(m_out.CreateICmpEQ(x.high, y.high),
                              m_out.CreateICmp(old.getUnsignedPredicate(), x.low, y.low),
                              m_out.CreateICmp(old.getPredicate(), x.high, y.high));
  }

  two_words negate_if(llvm::Value* wanted, two_words x) {
    llvm::Value* high = m_out.CreateSub(m_out.CreateNeg(x.high), word(m_out.CreateIsNotNull(x.low)));
    return choose(wanted, {m_out.CreateNeg(x.low), high}, x);
  }
  llvm::Value* scale(llvm::Value* real, llvm::Value* exponent) {
    return call_builtin(m_out, "ocl_ldexp", real->getType(), {real, m_out.CreateTrunc(exponent, m_out.getInt32Ty())});
  }

  /// Converts the leading 64 bits. The last of them says whether any later one is set, so the result is rounded once.
  llvm::Value* to_real(llvm::Instruction& old) {
    const bool is_signed = llvm::isa<llvm::SIToFPInst>(old);
    const two_words given = is_signed ? signed_parts(old.getOperand(0)) : parts(old.getOperand(0));
    llvm::Value* negative = is_signed ? m_out.CreateIsNeg(given.high) : m_out.getFalse();
    const two_words x = negate_if(negative, given);
    llvm::Value* dropped =
        m_out.CreateSub(m_out.getInt64(64), call_builtin(m_out, "ocl_clz", x.high->getType(), x.high));
    const two_words leading = shift(llvm::Instruction::LShr, x, dropped);
    llvm::Value* inexact = m_out.CreateICmpNE(shift(llvm::Instruction::Shl, leading, dropped).low, x.low);
    llvm::Value* size = scale(m_out.CreateUIToFP(m_out.CreateOr(leading.low, word(inexact)), old.getType()), dropped);
    return m_out.CreateSelect(negative, m_out.CreateFNeg(size), size);
  }

  two_words from_real(llvm::Value* real) {
    llvm::Value* size = call_builtin(m_out, "ocl_fabs", real->getType(), real);
    llvm::Value* high = m_out.CreateFPToUI(scale(size, m_out.getInt32(-64U)), m_out.getInt64Ty());
    llvm::Value* rest = m_out.CreateFSub(size, scale(m_out.CreateUIToFP(high, real->getType()), m_out.getInt32(64)));
    return negate_if(m_out.CreateFCmpOLT(real, llvm::ConstantFP::getZero(real->getType())),
                     {m_out.CreateFPToUI(rest, m_out.getInt64Ty()), high});
  }

  /// Calls `visit(type, address, alignment, first bit)` for the largest pieces of an access to `value`.
  void for_each_piece(auto& access, const llvm::Value* value, auto visit) {
    const std::uint64_t bytes = llvm::divideCeil(width_of(value), 8);
    for (std::uint64_t done = 0, size = 8; done < bytes; done += size) {
      while (size > bytes - done) size /= 2;
      visit(m_out.getIntNTy(static_cast<unsigned>(8 * size)),
            m_out.CreatePtrAdd(access.getPointerOperand(), m_out.getInt64(done)),
            llvm::commonAlignment(access.getAlign(), done), m_out.getInt64(8 * done));
    }
  }

  two_words write_load(llvm::LoadInst& old) {
    two_words result{zero(), zero()};
    for_each_piece(old, &old, [&](llvm::Type* type, llvm::Value* address, llvm::Align alignment, llvm::Value* place) {
      const two_words piece{word(m_out.CreateAlignedLoad(type, address, alignment, old.isVolatile())), zero()};
      result = each_word(llvm::Instruction::Or, result, shift(llvm::Instruction::Shl, piece, place));
    });
    return result;
  }

  void write_store(llvm::StoreInst& old) {
    llvm::Value* value = old.getValueOperand();
    for_each_piece(old, value, [&](llvm::Type* type, llvm::Value* address, llvm::Align alignment, llvm::Value* place) {
      llvm::Value* piece = m_out.CreateTrunc(shift(llvm::Instruction::LShr, parts(value), place).low, type);
      m_out.CreateAlignedStore(piece, address, alignment, old.isVolatile());
    });
  }

  two_words compute(llvm::Instruction& old) {
    if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&old)) return arithmetic(*binary);
    switch (old.getOpcode()) {
    case llvm::Instruction::ICmp: return {compare(llvm::cast<llvm::ICmpInst>(old)), zero()};
    case llvm::Instruction::Load: return write_load(llvm::cast<llvm::LoadInst>(old));
    case llvm::Instruction::PHI:
      return {m_out.CreatePHI(m_out.getInt64Ty(), 2), m_out.CreatePHI(m_out.getInt64Ty(), 2)};
    case llvm::Instruction::Select:
      return choose(old.getOperand(0), parts(old.getOperand(1)), parts(old.getOperand(2)));
    case llvm::Instruction::FPToSI:
    case llvm::Instruction::FPToUI: return from_real(old.getOperand(0));
    case llvm::Instruction::SExt: return signed_parts(old.getOperand(0));
    case llvm::Instruction::Freeze:
    case llvm::Instruction::Trunc:
    case llvm::Instruction::ZExt: return parts(old.getOperand(0));
    default:
      refuse(llvm::Twine("SPIR-V has no '") + old.getOpcodeName() + "' for such an integer as __int128. Use 64 bits");
    }
  }

  llvm::IRBuilder<llvm::InstSimplifyFolder> m_out;
  llvm::DenseMap<const llvm::Value*, two_words> m_parts;
};

} // namespace

void join_integer_casts(llvm::Function& kernel) {
  for (llvm::SmallVector<llvm::CastInst*> pending = all_in<llvm::CastInst>(kernel); !pending.empty();) {
    llvm::CastInst* wide = pending.pop_back_val();
    auto* narrow = llvm::dyn_cast<llvm::TruncInst>(wide->getOperand(0));
    if (narrow == nullptr || !llvm::isa<llvm::ZExtInst, llvm::SExtInst>(wide)) continue;
    llvm::IRBuilder<> builder(wide);
    llvm::Value* whole = builder.CreateZExtOrTrunc(narrow->getOperand(0), wide->getType());
    if (auto* made = llvm::dyn_cast<llvm::ZExtInst>(whole); made != nullptr && whole != narrow->getOperand(0))
      pending.push_back(made);
    const unsigned spare = width_of(wide) - width_of(narrow);
    replace(*wide, llvm::isa<llvm::SExtInst>(wide)
                       ? builder.CreateAShr(builder.CreateShl(whole, spare), spare)
                       : builder.CreateAnd(whole, llvm::APInt::getLowBitsSet(width_of(wide), width_of(narrow))));
  }
}

void lower_odd_integers(llvm::Function& kernel) {
  bool has_new_intrinsics = false;
  for (llvm::BinaryOperator* each : all_in<llvm::BinaryOperator>(kernel)) {
    if (!each->isIntDivRem() || width_of(each) <= 64) continue;
    const bool divides = each->getOpcode() == llvm::Instruction::UDiv || each->getOpcode() == llvm::Instruction::SDiv;
    has_new_intrinsics = divides ? llvm::expandDivision(each) : llvm::expandRemainder(each);
  }
  if (has_new_intrinsics) lower_intrinsics(kernel);

  llvm::SmallVector<llvm::Instruction*> replaced;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&kernel))
    llvm::append_range(replaced, llvm::make_pointer_range(llvm::make_filter_range(*block, involves_odd)));
  integer_splitter splitter(kernel);
  for (llvm::Instruction* each : replaced) splitter.add(*each);
  for (llvm::Instruction* each : replaced)
    if (auto* choice = llvm::dyn_cast<llvm::PHINode>(each)) splitter.complete(*choice);
  for (llvm::Instruction* each : replaced) each->dropAllReferences();
  for (llvm::Instruction* each : replaced) each->eraseFromParent();
}

} // namespace falx::detail::device_link::spirv
