#include "compiler/check/accesses.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::detail::check {
namespace {

constexpr llvm::StringLiteral access_note = "__falx_note_access";

/// The instantiations of cpu::run_items, and all that they call in this file.
llvm::SetVector<llvm::Function*> kernel_functions(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> found;
  for (llvm::Function& function : module)
    if (function.getName().starts_with("_ZN4falx6detail3cpu9run_items")) found.insert(&function);
  for (std::size_t i = 0; i < found.size(); ++i)
    for (llvm::Instruction& instruction : llvm::instructions(*found[i]))
      for (llvm::Value* operand : instruction.operands()) // a function whose address is taken may be called too
        if (auto* callee = llvm::dyn_cast<llvm::Function>(operand->stripPointerCastsAndAliases())) found.insert(callee);
  return found;
}

bool may_be_local(const llvm::Value* address) {
  const llvm::Value* object = llvm::getUnderlyingObject(address);
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
  return !llvm::isa<llvm::AllocaInst, llvm::GlobalValue>(object) &&
         (parameter == nullptr || !parameter->hasByValAttr());
}

bool orders_memory(const llvm::Instruction& instruction) {
  const auto is_strong = llvm::isStrongerThanMonotonic;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return is_strong(load->getOrdering());
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) return is_strong(store->getOrdering());
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) return is_strong(update->getOrdering());
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return is_strong(swap->getMergedOrdering());
  return llvm::isa<llvm::FenceInst>(instruction);
}

void instrument(llvm::Instruction& instruction) {
  llvm::Module& module = *instruction.getModule();
  llvm::IRBuilder<> builder(&instruction);
  const auto call = [&](llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (llvm::Value* argument : arguments) types.push_back(argument->getType());
    llvm::CallInst* made = builder.CreateCall(
        module.getOrInsertFunction(name, llvm::FunctionType::get(builder.getVoidTy(), types, false)), arguments);
    made->setDoesNotThrow();
    made->setCannotMerge(); // the address of the call names the source line
    return made;
  };
  const auto note = [&](llvm::Value* address, llvm::Value* bytes, llvm::Value* is_write) {
    if (!may_be_local(address)) return;
    llvm::CallInst* made = call(access_note, {address, builder.CreateZExt(bytes, builder.getInt64Ty()),
                                              builder.CreateZExt(is_write, builder.getInt32Ty()),
                                              builder.getInt32(instruction.isAtomic() ? 1 : 0)});
    // So that values still pass through memory to the notes that follow, and show them to be of private variables.
    made->setOnlyAccessesInaccessibleMemory();
  };
  const auto size_of = [&](llvm::Type* type) {
    return builder.getInt64(module.getDataLayout().getTypeStoreSize(type));
  };

  if (orders_memory(instruction)) call("__falx_note_fence", {});
  if (llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction)) {
    note(address, size_of(llvm::getLoadStoreType(&instruction)),
         builder.getInt1(llvm::isa<llvm::StoreInst>(instruction)));
  } else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    note(update->getPointerOperand(), size_of(update->getType()), builder.getTrue());
  } else if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    builder.SetInsertPoint(swap->getNextNode()); // it writes only if it succeeds
    note(swap->getPointerOperand(), size_of(swap->getNewValOperand()->getType()), builder.CreateExtractValue(swap, 1));
  } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block))
      note(copy->getRawSource(), copy->getLength(), builder.getFalse());
    note(block->getRawDest(), block->getLength(), builder.getTrue());
  }
}

} // namespace

void note_accesses(llvm::Module& module) {
  for (llvm::Function* function : kernel_functions(module))
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(*function)))
      instrument(instruction);
}

bool drop_private_notes(llvm::Function& function) {
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || call->getCalledOperand()->getName() != access_note || may_be_local(call->getArgOperand(0)))
      continue;
    instruction.eraseFromParent();
    changed = true;
  }
  return changed;
}

} // namespace falx::detail::check
