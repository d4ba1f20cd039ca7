// Unrolls the loop in which a thread runs several items of a reduction that also stores. Plain unrolling must keep each
// item's loads behind the stores of the one before, which they may alias; but SYCL does not order items.
//
//   for (i = 0; i < 2; ++i) {        x0 = in[0]; x1 = in[1];
//     x = in[i]; out[i] = x;    =>   out[0] = x0; out[1] = x1;
//     sum += x;                      sum = (sum + x0) + x1;
//   }
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <vector>

namespace falx::detail::device_link {
namespace {

/// Copies of the rounds of a loop of one block, made as they are asked for.
class unrolled_rounds {
public:
  unrolled_rounds(llvm::BasicBlock& loop, llvm::BasicBlock& copies) : m_loop(loop), m_builder(&copies) {}

  /// What `value` is in `round`. Accesses to memory must be asked for in the order that they are to have.
  llvm::Value* in_round(std::size_t round, llvm::Value* value) {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr || instruction->getParent() != &m_loop) return value;
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
      if (round != 0) return in_round(round - 1, phi->getIncomingValueForBlock(&m_loop));
      return phi->getIncomingValue(phi->getIncomingBlock(0) == &m_loop ? 1 : 0);
    }
    if (llvm::Value* known = m_values.lookup({round, value})) return known;
    llvm::Instruction* copy = instruction->clone();
    for (llvm::Use& operand : copy->operands()) operand.set(in_round(round, operand.get()));
    llvm::Value* result = m_builder.Insert(copy);
    copy->setDebugLoc(instruction->getDebugLoc());
    if (llvm::Value* simpler = llvm::simplifyInstruction(copy, m_loop.getDataLayout())) {
      copy->eraseFromParent();
      result = simpler;
    }
    return m_values[{round, value}] = result;
  }

private:
  llvm::BasicBlock& m_loop;
  llvm::IRBuilder<> m_builder;
  llvm::DenseMap<std::pair<std::size_t, llvm::Value*>, llvm::Value*> m_values;
};

/// Adds to `found` all in `loop` that depends on it.
void add_dependents(llvm::SetVector<const llvm::Value*>& found, const llvm::BasicBlock& loop) {
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const llvm::User* user : found[next]->users())
      if (llvm::cast<llvm::Instruction>(user)->getParent() == &loop) found.insert(user);
}

/// The loads and stores of `loop`, or none unless it stores, and only arithmetic links one round to the next.
std::vector<llvm::Instruction*> independent_accesses(llvm::BasicBlock& loop) {
  std::vector<llvm::Instruction*> accesses;
  llvm::SetVector<const llvm::Value*> loaded;
  for (llvm::Instruction& instruction : loop) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if ((load != nullptr && load->isSimple()) || (store != nullptr && store->isSimple()))
      accesses.push_back(&instruction);
    else if (instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects() ||
             (call != nullptr && call->isConvergent()))
      return {};
    if (load != nullptr) loaded.insert(load);
  }
  add_dependents(loaded, loop);
  llvm::SetVector<const llvm::Value*> carried;
  for (const llvm::PHINode& phi : loop.phis())
    if (loaded.contains(&phi)) carried.insert(&phi);
  add_dependents(carried, loop);
  if (llvm::none_of(accesses, llvm::IsaPred<llvm::StoreInst>) ||
      llvm::any_of(accesses, [&](const llvm::Instruction* access) { return carried.contains(access); }))
    return {};
  return accesses;
}

/// Replaces `loop` if it is one short block with a constant number of rounds, and says whether it was.
bool interleave(llvm::BasicBlock& loop) {
  constexpr std::size_t longest_block = 100; // a longer one hides latency by itself
  constexpr std::size_t most_rounds = 32;
  auto* latch = llvm::dyn_cast<llvm::BranchInst>(loop.getTerminator());
  llvm::Function& kernel = *loop.getParent();
  if (latch == nullptr || !latch->isConditional() || !llvm::is_contained(llvm::successors(&loop), &loop) ||
      !loop.hasNPredecessors(2) || loop.size() > longest_block ||
      llvm::any_of(llvm::instructions(kernel), llvm::IsaPred<llvm::AllocaInst>)) // items would share the stack
    return false;
  const std::vector<llvm::Instruction*> accesses = independent_accesses(loop);
  if (accesses.empty()) return false;

  auto* copies = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel, &loop);
  unrolled_rounds rounds(loop, *copies);
  const bool repeats_if = latch->getSuccessor(0) == &loop;
  std::size_t last = 0;
  for (;; ++last) {
    const auto* condition = llvm::dyn_cast<llvm::ConstantInt>(rounds.in_round(last, latch->getCondition()));
    if (condition == nullptr || last == most_rounds) {
      copies->eraseFromParent();
      return false;
    }
    if (condition->isOne() != repeats_if) break;
  }
  for (llvm::Instruction* access : accesses)
    for (std::size_t round = 0; round <= last; ++round) rounds.in_round(round, access);
  for (llvm::Instruction& instruction : loop)
    if (instruction.isUsedOutsideOfBlock(&loop) || llvm::any_of(instruction.users(), llvm::IsaPred<llvm::PHINode>))
      instruction.replaceUsesOutsideBlock(rounds.in_round(last, &instruction), &loop);

  llvm::BasicBlock* after = latch->getSuccessor(repeats_if ? 1 : 0);
  llvm::IRBuilder<>(copies).CreateBr(after);
  after->replacePhiUsesWith(&loop, copies);
  loop.dropAllReferences();
  llvm::BasicBlock* before = loop.getSinglePredecessor();
  before->getTerminator()->replaceSuccessorWith(&loop, copies);
  loop.eraseFromParent();
  return true;
}

} // namespace

void interleave_rounds(llvm::Module& module) {
  llvm::MapVector<llvm::Function*, bool> all_done;
  if (llvm::Function* marker = module.getFunction(interleave_function)) {
    for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
      llvm::BasicBlock& loop = *llvm::cast<llvm::CallInst>(user)->getParent();
      llvm::cast<llvm::CallInst>(user)->eraseFromParent();
      bool& done = all_done.try_emplace(loop.getParent(), true).first->second;
      done = done && interleave(loop);
    }
  }
  llvm::Function* question = module.getFunction(interleaves_function);
  if (question == nullptr) return;
  // Both answers give right code, so a loop that could not be replaced only goes unused.
  while (!question->use_empty()) {
    auto* call = llvm::cast<llvm::CallInst>(question->user_back());
    llvm::Function& kernel = *call->getFunction();
    llvm::replaceAndRecursivelySimplify(call, llvm::ConstantInt::getBool(call->getType(), all_done.lookup(&kernel)));
    llvm::removeUnreachableBlocks(kernel);
  }
}

} // namespace falx::detail::device_link
