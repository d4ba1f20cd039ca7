// SPIR-V's pointers have types and LLVM's have none. The back end guesses them from their uses, and gets it wrong where
// two guesses meet. So here every pointer that is passed on points to bytes, and one in memory is a number.
#include "compiler/link/spirv/stages.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/NoFolder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::detail::device_link::spirv {
namespace {

using plain_builder = llvm::IRBuilder<llvm::NoFolder>;

/// An array of the widest integers that divide `bytes` and `alignment`.
llvm::ArrayType* plain_array(llvm::LLVMContext& context, std::uint64_t bytes, llvm::Align alignment) {
  const std::uint64_t unit = llvm::commonAlignment(std::min(alignment, llvm::Align(8)), bytes).value();
  return llvm::ArrayType::get(llvm::Type::getIntNTy(context, static_cast<unsigned>(8 * unit)),
                              std::max<std::uint64_t>(bytes / unit, 1));
}

bool is_plain(const llvm::Type* type) {
  if (type->isArrayTy()) type = type->getArrayNumElements() != 0 ? type->getArrayElementType() : type;
  return type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(8) || type->isIntegerTy(16) ||
         type->isIntegerTy(32) || type->isIntegerTy(64);
}

void simplify_variable(llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  variable.setAlignment(layout.getPreferredAlign(&variable));
  llvm::Constant* value = variable.getInitializer();
  if (is_plain(value->getType())) return;
  if (value->needsRelocation()) refuse("it reads the constant '" + variable.getName() + "', which holds addresses");
  llvm::ArrayType* type =
      plain_array(variable.getContext(), layout.getTypeAllocSize(value->getType()), *variable.getAlign());
  llvm::SmallVector<llvm::Constant*> words;
  for (std::uint64_t i = 0; i < type->getNumElements(); ++i) {
    const llvm::APInt offset(64, i * layout.getTypeAllocSize(type->getElementType()));
    llvm::Constant* word = llvm::ConstantFoldLoadFromConst(value, type->getElementType(), offset, layout);
    if (word == nullptr) refuse("LLVM cannot give the bytes of the constant '" + variable.getName() + "'");
    words.push_back(llvm::isa<llvm::UndefValue>(word) ? llvm::Constant::getNullValue(word->getType()) : word);
  }
  variable.replaceInitializer(llvm::ConstantArray::get(type, words));
}

void simplify_stack(llvm::AllocaInst& slot) {
  if (!slot.isStaticAlloca()) refuse("it has an array whose length is not a constant, which OpenCL forbids");
  if (is_plain(slot.getAllocatedType()) && !slot.isArrayAllocation()) return;
  slot.setAllocatedType(plain_array(slot.getContext(), *slot.getAllocationSize(slot.getDataLayout()), slot.getAlign()));
  slot.setOperand(0, llvm::ConstantInt::get(slot.getArraySize()->getType(), 1));
}

void expand_constants(llvm::Function& kernel) {
  for (llvm::SmallVector<llvm::Instruction*> pending = all_in<llvm::Instruction>(kernel); !pending.empty();) {
    llvm::Instruction* user = pending.pop_back_val();
    for (llvm::Use& use : user->operands()) {
      auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(use.get());
      if (expression == nullptr) continue;
      // At the start it serves every use, those of a phi too.
      llvm::Instruction* made = pending.emplace_back(expression->getAsInstruction());
      made->insertBefore(kernel.front().begin());
      user->replaceUsesOfWith(expression, made);
    }
  }
}

/// Each index steps over integers as wide as its scale allows. From steps over bytes, Intel's driver does not see that
/// neighbouring items touch neighbouring elements, and gathers them.
void use_plain_steps(llvm::GetElementPtrInst& step) {
  using namespace llvm::PatternMatch;
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> terms;
  llvm::APInt fixed(64, 0);
  step.collectOffset(step.getDataLayout(), 64, terms, fixed);
  plain_builder builder(&step);
  // A part of the way may lie outside the object.
  const bool is_one_step = terms.size() + (fixed.isZero() ? 0 : 1) == 1;
  const llvm::GEPNoWrapFlags flags =
      is_one_step && step.isInBounds() ? llvm::GEPNoWrapFlags::inBounds() : llvm::GEPNoWrapFlags::none();
  llvm::Value* place = step.getPointerOperand();
  for (auto [index, scale] : terms) {
    llvm::Value* shifted = nullptr;
    if (const llvm::APInt* by = nullptr;
        index->getType()->isIntegerTy(64) && match(index, m_Shl(m_Value(shifted), m_APInt(by)))) {
      index = shifted;
      scale = scale.shl(*by);
    }
    const unsigned unit_bits = std::min(scale.countr_zero(), 3U);
    llvm::Value* count = llvm::IRBuilder<>(&step).CreateSExtOrTrunc(index, builder.getInt64Ty());
    if (const llvm::APInt units = scale.ashr(unit_bits); !units.isOne())
      count = builder.CreateMul(count, builder.getInt(units));
    place = builder.CreateGEP(builder.getIntNTy(8U << unit_bits), place, count, "", flags);
  }
  replace(step, builder.CreatePtrAdd(place, builder.getInt(fixed), "", flags));
}

llvm::Value* as_bytes(llvm::Value* pointer, llvm::Instruction* before) {
  plain_builder builder(before);
  if (llvm::isa<llvm::ConstantData>(pointer)) pointer = builder.CreateIntToPtr(builder.getInt64(0), pointer->getType());
  return llvm::isa<llvm::GetElementPtrInst>(pointer) ? pointer
                                                     : builder.CreateInBoundsPtrAdd(pointer, builder.getInt64(0));
}

void use_numbers(llvm::Instruction& old) {
  plain_builder builder(&old);
  const auto number = [&](llvm::Value* pointer) -> llvm::Value* {
    if (llvm::isa<llvm::ConstantData>(pointer)) return builder.getInt64(0);
    return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  };
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&old); load != nullptr && load->getType()->isPointerTy()) {
    llvm::Value* bits = builder.CreateAlignedLoad(builder.getInt64Ty(), load->getPointerOperand(), load->getAlign(),
                                                  load->isVolatile());
    replace(old, builder.CreateIntToPtr(bits, old.getType()));
  } else if (llvm::isa<llvm::StoreInst>(old) && old.getOperand(0)->getType()->isPointerTy()) {
    old.setOperand(0, number(old.getOperand(0)));
  } else if (llvm::isa<llvm::ICmpInst>(old) && old.getOperand(0)->getType()->isPointerTy()) {
    for (llvm::Use& side : old.operands()) side.set(number(side));
  } else if (llvm::isa<llvm::FreezeInst>(old)) {
    llvm::Value* value = old.getOperand(0);
    replace(old, llvm::isa<llvm::UndefValue>(value) ? llvm::Constant::getNullValue(old.getType()) : value);
  } else if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&old); cast != nullptr &&
                                                                         cast->getSrcAddressSpace() != generic_space &&
                                                                         cast->getDestAddressSpace() != generic_space) {
    old.setOperand(0, builder.CreateAddrSpaceCast(old.getOperand(0), builder.getPtrTy(generic_space)));
  }
}

} // namespace

void simplify_pointers(llvm::Function& kernel) {
  for (llvm::GlobalVariable& variable : kernel.getParent()->globals()) simplify_variable(variable);
  expand_constants(kernel);
  llvm::Instruction* start = &kernel.front().front();
  for (llvm::AllocaInst* slot : all_in<llvm::AllocaInst>(kernel)) {
    simplify_stack(*slot);
    if (slot == start)
      start = slot->getNextNode();
    else
      slot->moveBefore(start->getIterator());
  }
  for (llvm::GetElementPtrInst* step : all_in<llvm::GetElementPtrInst>(kernel)) use_plain_steps(*step);
  for (llvm::Instruction* each : all_in<llvm::Instruction>(kernel)) use_numbers(*each);

  for (llvm::Instruction* each : all_in<llvm::Instruction>(kernel)) {
    each->dropUnknownNonDebugMetadata();
    auto* choice = llvm::dyn_cast<llvm::PHINode>(each);
    if (choice != nullptr && each->getType()->isPointerTy()) {
      for (llvm::BasicBlock* from : llvm::to_vector(choice->blocks()))
        choice->setIncomingValueForBlock(from, as_bytes(choice->getIncomingValueForBlock(from), from->getTerminator()));
    } else if (!llvm::isa<llvm::GetElementPtrInst>(each)) {
      for (llvm::Use& use : each->operands())
        if (use->getType()->isPointerTy() && !llvm::isa<llvm::Function>(use) &&
            use->getType()->getPointerAddressSpace() != constant_memory_space)
          use.set(as_bytes(use, each));
    }
  }
}

} // namespace falx::detail::device_link::spirv
