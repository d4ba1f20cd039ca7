// Makes the work-group scope of a hierarchical kernel, which all threads run, act as if one did.
#include "compiler/link/hierarchy.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::detail::device_link::hierarchy {
namespace {

/// What an instruction does to memory that threads share. As a set: what has happened since the last barrier.
enum effect : std::uint8_t { none = 0, all_read = 1, leader_writes = 2, items_run = 4 };

/// Whether no other thread can change what `pointer` points to. The variables that are left on the stack are copies.
bool is_unshared(const llvm::Value* pointer, bool is_read) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return llvm::all_of(objects, [&](const llvm::Value* object) {
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object);
    return llvm::isa<llvm::AllocaInst>(object) || (parameter != nullptr && parameter->hasByValAttr()) ||
           (is_read && global != nullptr && global->isConstant());
  });
}

effect effect_of(const kernel_parts& kernel, const llvm::Instruction& instruction) {
  if (kernel.before_items.contains(&instruction)) return items_run;
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    if (intrinsic->isAssumeLikeIntrinsic() || intrinsic->isConvergent()) return none; // all must come to a barrier
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    if (call->getCalledOperand()->getName() == own_value_function) return none;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction); load != nullptr && load->isSimple())
    return is_unshared(load->getPointerOperand(), true) ? none : all_read;
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return is_unshared(store->getPointerOperand(), false) ? none : leader_writes;
  if (const auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
      fill && is_unshared(fill->getDest(), false)) {
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(fill);
    return copy == nullptr || is_unshared(copy->getSource(), true) ? none : all_read;
  }
  if (instruction.mayWriteToMemory()) return leader_writes;
  return instruction.mayReadFromMemory() ? all_read : none;
}

bool is_broadcast(const llvm::Instruction& instruction, effect own) {
  return own == leader_writes && !instruction.use_empty();
}

struct step {
  llvm::Instruction* instruction;
  effect own;
  bool needs_barrier;
};

/// Lists the effects of `block`, given those that are `pending` at its start. Returns those at its end.
unsigned walk(const kernel_parts& kernel, llvm::BasicBlock& block, unsigned pending, llvm::SmallVector<step>& steps) {
  if (!kernel.group_scope.contains(&block)) return pending;
  for (llvm::Instruction& instruction : block) {
    const effect own = effect_of(kernel, instruction);
    if (own == none) continue;
    // Reads go with reads, and the leader's writes with each other.
    const bool needs_barrier = own == items_run ? pending != none : (pending & ~unsigned{own}) != none;
    steps.push_back({&instruction, own, needs_barrier});
    pending = is_broadcast(instruction, own) ? all_read : own;
  }
  return pending;
}

llvm::SmallVector<step> plan_steps(const kernel_parts& kernel) {
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> at_start;
  for (;;) {
    llvm::SmallVector<step> steps;
    bool has_grown = false;
    for (llvm::BasicBlock& block : kernel.code) {
      const unsigned at_end = walk(kernel, block, at_start[&block], steps);
      for (const llvm::BasicBlock* next : llvm::successors(&block)) {
        has_grown = has_grown || (at_end & ~at_start[next]) != none;
        at_start[next] |= at_end;
      }
    }
    if (!has_grown) return steps;
  }
}

llvm::Value* call_before(llvm::Instruction& position, llvm::Function& callee) {
  llvm::CallInst* call = llvm::IRBuilder<>(&position).CreateCall(&callee);
  call->setCallingConv(callee.getCallingConv());
  return call;
}

void leave_to_leader(const kernel_parts& kernel, llvm::Instruction& instruction) {
  llvm::Instruction& next = *instruction.getNextNode();
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(call_before(instruction, kernel.leads), &next, false);
  instruction.moveBefore(end->getIterator());
  if (instruction.use_empty()) return;
  llvm::Type* type = instruction.getType();
  llvm::Constant* slot = make_local_variable(kernel.code, type, instruction.getDataLayout().getABITypeAlign(type));
  call_before(next, kernel.barrier);
  instruction.replaceAllUsesWith(llvm::IRBuilder<>(&next).CreateLoad(type, slot));
  llvm::IRBuilder<>(end).CreateStore(&instruction, slot);
}

void send_others_home(const kernel_parts& kernel, llvm::BasicBlock& dead_end) {
  llvm::Instruction& first = *dead_end.getFirstNonPHIOrDbgOrAlloca();
  call_before(first, kernel.barrier);
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfElse(call_before(first, kernel.leads), &first, true);
  llvm::IRBuilder<>(end).CreateRetVoid();
  end->eraseFromParent();
}

} // namespace

void guard_effects(const kernel_parts& kernel) {
  const llvm::SmallVector<step> steps = plan_steps(kernel);
  for (llvm::BasicBlock* block : llvm::to_vector(llvm::make_pointer_range(kernel.code)))
    if (kernel.dead_ends.contains(block)) send_others_home(kernel, *block);
  for (const auto [instruction, own, needs_barrier] : steps) {
    if (needs_barrier) call_before(*instruction, kernel.barrier);
    if (own == leader_writes) leave_to_leader(kernel, *instruction);
  }
}

} // namespace falx::detail::device_link::hierarchy
