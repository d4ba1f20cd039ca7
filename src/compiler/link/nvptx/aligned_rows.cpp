// Gives a kernel a second version for local arrays whose rows are aligned, in which the back end can merge loads.
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <optional>

namespace falx::detail::device_link {
namespace {

/// A call of __falx_row_length whose length is in the kernel's parameter, and so the same for all work-items.
struct row {
  llvm::CallInst* call;
  std::uint64_t place; ///< of the length, in the parameter
  std::uint64_t step;
};

std::optional<row> row_in_parameter(llvm::CallInst& call) {
  const std::optional<std::uint64_t> place = place_in_parameter(*call.getArgOperand(0));
  const auto* step = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
  if (!place || step == nullptr) return {};
  return row{&call, *place, step->getZExtValue()};
}

void add_aligned_version(llvm::Function& kernel, llvm::ArrayRef<row> rows) {
  // The versions share the stack, and nothing else.
  llvm::BasicBlock& entry = kernel.getEntryBlock();
  llvm::BasicBlock* general = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(*general))
    if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        slot && llvm::isa<llvm::Constant>(slot->getArraySize()))
      slot->moveBefore(entry.begin());

  llvm::SmallVector<llvm::BasicBlock*> blocks(llvm::make_pointer_range(llvm::drop_begin(kernel)));
  llvm::ValueToValueMapTy copies;
  for (llvm::BasicBlock*& block : blocks) {
    llvm::BasicBlock* copy = llvm::CloneBasicBlock(block, copies, ".aligned", &kernel);
    copies[block] = copy;
    block = copy;
  }
  llvm::remapInstructionsInBlocks(blocks, copies);

  entry.getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(&entry);
  llvm::Value* remainders = builder.getInt64(0);
  for (const row& each : rows) {
    llvm::Value* length = load_parameter(builder, builder.getInt64Ty(), each.place);
    remainders = builder.CreateOr(remainders, builder.CreateAnd(length, each.step - 1));
    auto* call = llvm::cast<llvm::Instruction>(copies[each.call]);
    call->replaceAllUsesWith(builder.CreateAnd(length, ~(each.step - 1)));
    call->eraseFromParent();
  }
  builder.CreateCondBr(builder.CreateIsNull(remainders), blocks.front(), general);
}

} // namespace

void version_aligned_rows(llvm::Module& module) {
  llvm::Function* marker = module.getFunction(row_length_function);
  if (marker == nullptr) return;
  llvm::MapVector<llvm::Function*, llvm::SmallVector<row>> kernels;
  for (llvm::User* user : marker->users())
    if (const std::optional<row> found = row_in_parameter(*llvm::cast<llvm::CallInst>(user)))
      kernels[found->call->getFunction()].push_back(*found);
  for (const auto& [kernel, rows] : kernels) add_aligned_version(*kernel, rows);

  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
}

void align_local_accesses(llvm::Function& function, llvm::ScalarEvolution& evolution) {
  for (llvm::Instruction& access : llvm::instructions(function)) {
    llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
    if (pointer == nullptr) continue;
    const llvm::SCEV* address = evolution.getSCEV(pointer);
    const auto* base = llvm::dyn_cast<llvm::SCEVUnknown>(evolution.getPointerBase(address));
    const auto* array =
        base != nullptr ? llvm::dyn_cast<llvm::GlobalVariable>(base->getValue()->stripPointerCasts()) : nullptr;
    if (array == nullptr) continue;
    const unsigned zeros = std::min(evolution.getMinTrailingZeros(evolution.removePointerBase(address)), 4U);
    const llvm::Align known = std::min(array->getAlign().valueOrOne(), llvm::Align(1U << zeros));
    if (known > llvm::getLoadStoreAlignment(&access)) llvm::setLoadStoreAlignment(&access, known);
  }
}

} // namespace falx::detail::device_link
