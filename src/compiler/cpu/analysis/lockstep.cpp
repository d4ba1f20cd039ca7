#include "compiler/cpu/analysis/lockstep.hpp"

#include "compiler/cpu/analysis/communication.hpp"
#include "compiler/cpu/items/collectives.hpp"
#include "compiler/cpu/widen/vector_math.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::cpu_passes {
namespace {

bool is_lane_type(const Type* type) { return type->isIntOrPtrTy() || type->isIEEELikeFPTy(); }

/// A compare-and-swap, or the phi that takes one out of its loop.
bool comes_from_swaps(const Value* value) {
  const auto* phi = dyn_cast<PHINode>(value);
  return phi != nullptr ? all_of(phi->incoming_values(), IsaPred<AtomicCmpXchgInst>) : isa<AtomicCmpXchgInst>(value);
}

bool can_hold_in_lanes(const Instruction& instruction) {
  Type* type = instruction.getType();
  const bool merges_swaps = isa<PHINode>(instruction) && all_of(instruction.operands(), comes_from_swaps);
  if (type->isStructTy())
    return (merges_swaps || isa<CallInst, AtomicCmpXchgInst>(instruction)) && all_of(type->subtypes(), is_lane_type);
  return type->isVoidTy() || is_lane_type(type);
}

} // namespace

refusal find_lockstep_hazard(Function& function, const shape_analysis& shapes) {
  for (const Instruction* instruction : all(function)) {
    if (!shapes.of(instruction) && !can_hold_in_lanes(*instruction))
      return "a value has a type that vectors cannot hold";
    // Output, above all, must keep the pieces of one item together.
    if (has_hidden_effects(*instruction) && !is_lane_collective(instruction))
      return "it calls a function with side effects";
  }
  if (may_deadlock(shapes.order())) return "a loop may wait for another item";
  return std::nullopt;
}

bool has_vector_form(const Instruction& instruction, const shape_analysis& shapes) {
  if (is_adopted_math(&instruction)) return true;
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (intrinsic == nullptr)
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, GetElementPtrInst,
               ExtractValueInst>(instruction);
  const Intrinsic::ID id = intrinsic->getIntrinsicID();
  return isTriviallyVectorizable(id) && !intrinsic->getType()->isStructTy() &&
         all_of(intrinsic->args(), [&](const Use& each) {
           return !isVectorIntrinsicWithScalarOpAtArg(id, each.getOperandNo(), nullptr) || shapes.is_uniform(each);
         });
}

Intrinsic::ID reduction_of(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return Intrinsic::vector_reduce_add;
  case AtomicRMWInst::And: return Intrinsic::vector_reduce_and;
  case AtomicRMWInst::Or: return Intrinsic::vector_reduce_or;
  case AtomicRMWInst::Xor: return Intrinsic::vector_reduce_xor;
  case AtomicRMWInst::Max: return Intrinsic::vector_reduce_smax;
  case AtomicRMWInst::Min: return Intrinsic::vector_reduce_smin;
  case AtomicRMWInst::UMax: return Intrinsic::vector_reduce_umax;
  case AtomicRMWInst::UMin: return Intrinsic::vector_reduce_umin;
  case AtomicRMWInst::FAdd: return Intrinsic::vector_reduce_fadd;
  default: return Intrinsic::not_intrinsic;
  }
}

bool updates_together(const Instruction& instruction, const shape_analysis& shapes) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  if (update == nullptr || update->isVolatile() || shapes.guess(update->getPointerOperand()) != 0 ||
      reduction_of(update->getOperation()) == Intrinsic::not_intrinsic)
    return false;
  if (update->getType()->isIntegerTy()) return update->use_empty() || update->getOperation() == AtomicRMWInst::Add;
  // Real numbers are still added one by one, so there only a lock can be saved.
  return update->use_empty() && (update->getType()->isFloatTy() || update->getType()->isDoubleTy()) &&
         update->getSyncScopeID() != SyncScope::SingleThread &&
         !update->getFunction()->hasFnAttribute(Attribute::StrictFP);
}

access_kind classify_access(const Instruction& access, shape address) {
  constexpr std::int64_t widest_interleave = 4;
  if (address == 0) return access_kind::uniform;
  Type* type = getLoadStoreType(&access);
  const DataLayout& layout = access.getDataLayout();
  if (!address || !is_lane_type(type) || layout.getTypeSizeInBits(type) != layout.getTypeAllocSizeInBits(type))
    return access_kind::scattered;
  const auto size = static_cast<std::int64_t>(layout.getTypeAllocSize(type));
  if (*address == size || *address == -size) return access_kind::contiguous;
  const bool is_close = *address > 0 && *address % size == 0 && *address / size <= widest_interleave;
  return isa<LoadInst>(access) && is_close ? access_kind::interleaved : access_kind::scattered;
}

bool is_scattered(const Instruction& instruction, const shape_analysis& shapes) {
  if (!isa<LoadInst, StoreInst>(instruction) || instruction.isAtomic() || instruction.isVolatile() ||
      shapes.of(&instruction))
    return false;
  const Value* address = getLoadStorePointerOperand(&instruction);
  return !calls(getUnderlyingObject(address), pseudo::lane_buffer) &&
         classify_access(instruction, shapes.guess(address)) == access_kind::scattered;
}

} // namespace falx::cpu_passes
