// LLVM's atomic instructions as SPIR-V's. The back end would make a plain load or store of an atomic one.
#include "compiler/link/spirv/stages.hpp"

namespace falx::detail::device_link::spirv {
namespace {

llvm::Value* scope_of(llvm::IRBuilderBase& builder, llvm::SyncScope::ID scope) {
  enum : unsigned { cross_device, device, work_group, sub_group };
  return builder.getInt32(llvm::StringSwitch<unsigned>(builder.getContext().getSyncScopeName(scope).value_or(""))
                              .Case("device", device)
                              .Case("workgroup", work_group)
                              .Cases({"subgroup", "singlethread"}, work_group)
                              .Default(cross_device));
}

llvm::Value* semantics_of(llvm::IRBuilderBase& builder, llvm::AtomicOrdering order) {
  constexpr unsigned local_and_global_memory = 0x300;
  switch (order) {
  case llvm::AtomicOrdering::Acquire: return builder.getInt32(local_and_global_memory | 0x2U);
  case llvm::AtomicOrdering::Release: return builder.getInt32(local_and_global_memory | 0x4U);
  case llvm::AtomicOrdering::AcquireRelease: return builder.getInt32(local_and_global_memory | 0x8U);
  case llvm::AtomicOrdering::SequentiallyConsistent: return builder.getInt32(local_and_global_memory | 0x10U);
  default: return builder.getInt32(local_and_global_memory);
  }
}

const char* name_of(llvm::AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case llvm::AtomicRMWInst::Xchg: return "Exchange";
  case llvm::AtomicRMWInst::Add: return "IAdd";
  case llvm::AtomicRMWInst::Sub: return "ISub";
  case llvm::AtomicRMWInst::And: return "And";
  case llvm::AtomicRMWInst::Or: return "Or";
  case llvm::AtomicRMWInst::Xor: return "Xor";
  case llvm::AtomicRMWInst::Max: return "SMax";
  case llvm::AtomicRMWInst::Min: return "SMin";
  case llvm::AtomicRMWInst::UMax: return "UMax";
  case llvm::AtomicRMWInst::UMin: return "UMin";
  default:
    refuse("OpenCL has no atomic " + llvm::AtomicRMWInst::getOperationName(operation) + ". Use sycl::atomic_ref");
  }
}

/// Works on the bits of `type`, whatever that is. `operands` follow the scope and the semantics.
llvm::Value* call_atomic(auto& old, const llvm::Twine& name, llvm::Type* type,
                         llvm::ArrayRef<llvm::AtomicOrdering> orders, llvm::ArrayRef<llvm::Value*> operands) {
  llvm::IRBuilder<> builder(&old);
  const auto bits = static_cast<unsigned>(old.getDataLayout().getTypeSizeInBits(type));
  if (bits != 32 && bits != 64)
    refuse("OpenCL has no atomic operation on " + llvm::Twine(bits) + " bits. Use 32 or 64");
  llvm::Type* word = builder.getIntNTy(bits);
  llvm::Value* address = old.getPointerOperand();
  if (address->getType()->getPointerAddressSpace() == 0)
    address = builder.CreateAddrSpaceCast(address, builder.getPtrTy(generic_space));
  llvm::SmallVector<llvm::Value*> arguments{address, scope_of(builder, old.getSyncScopeID())};
  for (const llvm::AtomicOrdering each : orders) arguments.push_back(semantics_of(builder, each));
  for (llvm::Value* each : operands) arguments.push_back(builder.CreateBitOrPointerCast(each, word));
  if (old.getType()->isVoidTy()) return call_builtin(builder, "Atomic" + name, old.getType(), arguments, word);
  return builder.CreateBitOrPointerCast(call_builtin(builder, "Atomic" + name, word, arguments, word), type);
}

void lower_exchange(llvm::AtomicCmpXchgInst& old) {
  llvm::Value* expected = old.getCompareOperand();
  llvm::Value* found =
      call_atomic(old, "CompareExchange", expected->getType(), {old.getMergedOrdering(), old.getFailureOrdering()},
                  {old.getNewValOperand(), expected});
  llvm::IRBuilder<> builder(&old);
  llvm::Value* pair = builder.CreateInsertValue(llvm::PoisonValue::get(old.getType()), found, 0);
  replace(old, builder.CreateInsertValue(pair, builder.CreateICmpEQ(found, expected), 1));
}

} // namespace

void lower_atomics(llvm::Function& kernel) {
  for (llvm::Instruction* each : all_in<llvm::Instruction>(kernel)) {
    if (!each->isAtomic()) continue;
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(each)) {
      replace(*load, call_atomic(*load, "Load", load->getType(), load->getOrdering(), {}));
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(each)) {
      llvm::Value* value = store->getValueOperand();
      replace(*store, call_atomic(*store, "Store", value->getType(), store->getOrdering(), value));
    } else if (auto* change = llvm::dyn_cast<llvm::AtomicRMWInst>(each)) {
      replace(*change, call_atomic(*change, name_of(change->getOperation()), change->getType(), change->getOrdering(),
                                   change->getValOperand()));
    } else if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(each)) {
      llvm::IRBuilder<> builder(fence);
      replace(*fence,
              call_builtin(builder, "MemoryBarrier", builder.getVoidTy(),
                           {scope_of(builder, fence->getSyncScopeID()), semantics_of(builder, fence->getOrdering())}));
    } else {
      lower_exchange(llvm::cast<llvm::AtomicCmpXchgInst>(*each));
    }
  }
}

} // namespace falx::detail::device_link::spirv
