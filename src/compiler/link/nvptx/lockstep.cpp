// Runs the items of a short range kernel four at a time, so that a thread has all their loads in flight together.
#include "compiler/link/nvptx/stages.hpp"

#include <falx/target/lockstep.hpp>

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <array>

namespace falx::detail::device_link {
namespace {

constexpr std::size_t lanes = lockstep_items;

/// A longer body hides latency by itself, and four of it would cost registers.
constexpr std::size_t longest_body = 100;

/// Whether `instruction` may be interleaved with itself for other items, which SYCL leaves unordered.
bool can_interleave(const llvm::Instruction& instruction) {
  if (llvm::any_of(instruction.users(), [&](const llvm::User* user) {
        return llvm::cast<llvm::Instruction>(user)->getParent() != instruction.getParent();
      }))
    return false;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return load->isSimple();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) return store->isSimple();
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call != nullptr && call->isConvergent())
    return false;
  return !llvm::isa<llvm::PHINode>(instruction) && !instruction.mayReadOrWriteMemory() &&
         !instruction.mayHaveSideEffects();
}

/// If `loop` is one simple block, puts a copy for exactly `lanes` items before it.
void add_lockstep_copy(llvm::BasicBlock& loop, llvm::Value* item, llvm::Value* end, std::uint64_t stride) {
  auto* index = llvm::dyn_cast<llvm::PHINode>(item);
  auto* latch = llvm::dyn_cast<llvm::BranchInst>(loop.getTerminator());
  if (index != &loop.front() || index->getNumIncomingValues() != 2 || latch == nullptr || !latch->isConditional() ||
      !llvm::is_contained(llvm::successors(&loop), &loop) || loop.size() > longest_body)
    return;
  const unsigned outside = index->getIncomingBlock(0) == &loop ? 1 : 0;
  llvm::BasicBlock* after = latch->getSuccessor(latch->getSuccessor(0) == &loop ? 1 : 0);
  const auto body = llvm::make_range(std::next(loop.begin()), latch->getIterator());
  const auto* end_instruction = llvm::dyn_cast<llvm::Instruction>(end);
  llvm::Function& kernel = *loop.getParent();
  // Items would share the stack.
  if (llvm::any_of(llvm::instructions(kernel), llvm::IsaPred<llvm::AllocaInst>) ||
      !llvm::all_of(body, can_interleave) || !llvm::isa<llvm::ReturnInst>(after->front()) ||
      (end_instruction != nullptr && end_instruction->getParent() == &loop))
    return;

  auto* choice = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel, &loop);
  auto* together = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel, &loop);
  index->getIncomingBlock(outside)->getTerminator()->replaceSuccessorWith(&loop, choice);
  index->setIncomingBlock(outside, choice);
  llvm::Value* first = index->getIncomingValue(outside);

  llvm::IRBuilder<> builder(choice);
  llvm::Value* beyond_last =
      builder.CreateSub(builder.CreateSub(end, first), builder.getInt64((lanes - 1) * stride + 1));
  builder.CreateCondBr(builder.CreateICmpULT(beyond_last, builder.getInt64(stride)), together, &loop);

  builder.SetInsertPoint(together);
  std::array<llvm::ValueToValueMapTy, lanes> copies;
  for (std::size_t lane = 0; lane < lanes; ++lane)
    copies[lane][index] = builder.CreateNUWAdd(first, builder.getInt64(lane * stride));
  for (const llvm::Instruction& instruction : body) {
    for (llvm::ValueToValueMapTy& values : copies) {
      llvm::Instruction* copy = builder.Insert(instruction.clone());
      llvm::RemapInstruction(copy, values, llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals);
      values[&instruction] = copy;
    }
  }
  builder.CreateBr(after);
}

} // namespace

void run_items_in_lockstep(llvm::Module& module) {
  llvm::Function* marker = module.getFunction(lockstep_function);
  if (marker == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    llvm::BasicBlock& loop = *call->getParent();
    llvm::Value* item = call->getArgOperand(0);
    llvm::Value* end = call->getArgOperand(1);
    const auto* stride = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(2));
    call->eraseFromParent();
    if (stride != nullptr) add_lockstep_copy(loop, item, end, stride->getZExtValue());
  }
}

} // namespace falx::detail::device_link
