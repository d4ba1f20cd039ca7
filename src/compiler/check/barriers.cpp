#include "compiler/check/barriers.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::detail::check {
namespace {

/// A variable that counts the rounds of `loop` since it was last entered.
llvm::Value* count_rounds(const llvm::Loop& loop) {
  llvm::BasicBlock* header = loop.getHeader();
  llvm::IRBuilder<> builder(&header->getParent()->getEntryBlock().front());
  llvm::Value* round = builder.CreateAlloca(builder.getInt64Ty());
  for (llvm::BasicBlock* before : llvm::predecessors(header)) {
    if (loop.contains(before)) continue;
    builder.SetInsertPoint(before->getTerminator());
    builder.CreateStore(builder.getInt64(0), round);
  }
  builder.SetInsertPoint(header->getFirstInsertionPt());
  builder.CreateStore(builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), round), builder.getInt64(1)), round);
  return round;
}

void note_rounds(llvm::Function& function, llvm::ArrayRef<llvm::CallBase*> waits) {
  constexpr std::uint64_t large_odd_number = 0x9e37'79b9'7f4a'7c15;
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  llvm::Module& module = *function.getParent();
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::Type* word = builder.getInt64Ty();
  llvm::Value* outer = builder.CreateCall(module.getOrInsertFunction("__falx_rounds", word));
  llvm::DenseMap<const llvm::Loop*, llvm::Value*> counters;
  for (llvm::CallBase* call : waits) {
    builder.SetInsertPoint(call);
    llvm::Value* hash = outer;
    for (const llvm::Loop* loop = loops.getLoopFor(call->getParent()); loop != nullptr; loop = loop->getParentLoop()) {
      llvm::Value*& counter = counters[loop];
      if (counter == nullptr) counter = count_rounds(*loop);
      hash = builder.CreateMul(builder.CreateAdd(hash, builder.CreateLoad(word, counter)),
                               builder.getInt64(large_odd_number));
    }
    builder.CreateCall(module.getOrInsertFunction("__falx_note_rounds", builder.getVoidTy(), word), hash);
  }
}

} // namespace

void note_barriers(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> waiting;
  for (llvm::Function& function : module)
    if (function.getName().contains("3cpu13wait_for_team") || function.getName().contains("3cpu16exchange_in_team"))
      waiting.insert(&function);
  llvm::MapVector<llvm::Function*, llvm::SmallVector<llvm::CallBase*, 2>> waits;
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    // libfalx tells barriers apart by the calls that lead to them, so the optimiser must not merge two such calls.
    waiting[i]->addFnAttr(llvm::Attribute::NoMerge);
    for (const llvm::Use& use : waiting[i]->uses())
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser()); call != nullptr && call->isCallee(&use)) {
        waiting.insert(call->getFunction());
        waits[call->getFunction()].push_back(call);
      }
  }
  for (const auto& [function, calls] : waits) note_rounds(*function, calls);
}

} // namespace falx::detail::check
