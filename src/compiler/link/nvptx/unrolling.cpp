// LLVM's limits for unrolling are a CPU's. On a GPU a private array that a loop indexes is in memory, and a thread has
// only those loads in flight that stand side by side in its code.
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::detail::device_link {
namespace {

/// A thread has 255 registers of 4 bytes, and needs some for other things.
constexpr std::uint64_t largest_array_bytes = 512;
constexpr unsigned most_rounds = 128;
constexpr std::size_t most_unrolled_instructions = 4096;

/// For a long loop that does little but read.
constexpr unsigned reading_rounds = 32;
constexpr std::size_t longest_reading_body = 14;

/// For a loop with more rounds than LLVM would unroll fully, or with a number that is known only when it starts.
constexpr unsigned most_rounds_left_to_llvm = 32;
constexpr std::size_t longest_body_for_four = 40;
constexpr std::size_t longest_body_for_two = 100;

/// Whether `value` would be a constant in each round of `loop`, once that and the loops around it are unrolled.
bool follows_counters(const llvm::Value& value, const llvm::Loop& loop, llvm::ScalarEvolution& evolution, bool& varies,
                      unsigned depth = 0) {
  if (llvm::isa<llvm::Constant>(value)) return true;
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (instruction == nullptr || depth > 8) return false;
  if (const auto* counter = llvm::dyn_cast<llvm::PHINode>(instruction)) {
    const llvm::Loop* owner = &loop;
    while (owner != nullptr && owner->getHeader() != counter->getParent()) owner = owner->getParentLoop();
    varies |= owner == &loop;
    return owner != nullptr && owner->getLoopPreheader() != nullptr &&
           evolution.getSmallConstantTripCount(owner) != 0 &&
           follows_counters(*counter->getIncomingValueForBlock(owner->getLoopPreheader()), loop, evolution, varies,
                            depth + 1);
  }
  // An index may come from a table, which is a constant or another private array.
  const bool is_step = llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst, llvm::LoadInst,
                                 llvm::AllocaInst, llvm::SelectInst, llvm::CmpInst>(instruction);
  return is_step && llvm::all_of(instruction->operand_values(), [&](const llvm::Value* operand) {
           return follows_counters(*operand, loop, evolution, varies, depth + 1);
         });
}

bool indexes_private_array(const llvm::Instruction& instruction, const llvm::Loop& loop,
                           llvm::ScalarEvolution& evolution) {
  if (!llvm::isa<llvm::GetElementPtrInst>(instruction)) return false;
  const auto* array = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(&instruction));
  const auto bytes = array != nullptr ? array->getAllocationSize(instruction.getDataLayout()) : std::nullopt;
  bool varies = false;
  return bytes && *bytes <= largest_array_bytes && follows_counters(instruction, loop, evolution, varies) && varies;
}

/// Where the step is no constant, the number of rounds would cost a division, and is often 1.
bool counts_in_constant_steps(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  const llvm::SCEV* repeats = evolution.getBackedgeTakenCount(&loop);
  return loop.getExitingBlock() != nullptr && !llvm::isa<llvm::SCEVCouldNotCompute>(repeats) &&
         !llvm::SCEVExprContains(repeats, [](const llvm::SCEV* part) {
           const auto* quotient = llvm::dyn_cast<llvm::SCEVUDivExpr>(part);
           return quotient != nullptr && !llvm::isa<llvm::SCEVConstant>(quotient->getRHS());
         });
}

bool is_costly_call(const llvm::Instruction* instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
  return call != nullptr && (call->isConvergent() || call->getIntrinsicID() == llvm::Intrinsic::not_intrinsic);
}

void request(llvm::Loop& loop, llvm::ArrayRef<llvm::Metadata*> words) {
  llvm::LLVMContext& context = loop.getHeader()->getContext();
  loop.setLoopID(
      llvm::makePostTransformationMetadata(context, loop.getLoopID(), {}, {llvm::MDNode::get(context, words)}));
}

} // namespace

void choose_unrolling(llvm::Loop& loop, llvm::ScalarEvolution& evolution, bool is_last_chance) {
  const unsigned rounds = evolution.getSmallConstantTripCount(&loop);
  if (llvm::hasUnrollTransformation(&loop) != llvm::TM_Unspecified) return;
  std::vector<const llvm::Instruction*> body;
  for (const llvm::BasicBlock* block : loop.blocks()) llvm::append_range(body, llvm::make_pointer_range(*block));
  llvm::IRBuilder<> values(loop.getHeader()->getContext());
  const auto name = [&](const char* text) { return llvm::MDString::get(values.getContext(), text); };

  const auto unroll_by = [&](unsigned count) {
    request(loop, {name("llvm.loop.unroll.count"), llvm::ConstantAsMetadata::get(values.getInt32(count))});
  };
  const bool reads = llvm::any_of(body, std::mem_fn(&llvm::Instruction::mayReadFromMemory));
  const auto pays = [&](const llvm::Instruction* each) { return indexes_private_array(*each, loop, evolution); };

  if (rounds != 0 && rounds <= most_rounds && body.size() * rounds <= most_unrolled_instructions &&
      llvm::any_of(body, pays)) {
    request(loop, {name("llvm.loop.unroll.full")});
  } else if (rounds > most_rounds && loop.getNumBlocks() == 1 && rounds % reading_rounds == 0 &&
             body.size() <= longest_reading_body && reads &&
             llvm::none_of(body, std::mem_fn(&llvm::Instruction::mayHaveSideEffects))) {
    unroll_by(reading_rounds);
  } else if (is_last_chance && (rounds == 0 || rounds > most_rounds_left_to_llvm) && reads && loop.isInnermost() &&
             body.size() <= longest_body_for_two && counts_in_constant_steps(loop, evolution) &&
             llvm::none_of(body, is_costly_call)) {
    unroll_by(body.size() <= longest_body_for_four ? 4 : 2);
    // Without a successor LLVM marks the result as final, and ptxas, which knows the registers, would not go further.
    request(loop, {name("llvm.loop.unroll.followup_unrolled"),
                   llvm::MDNode::get(values.getContext(), name("llvm.loop.mustprogress"))});
  }
}

} // namespace falx::detail::device_link
