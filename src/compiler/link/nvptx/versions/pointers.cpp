// A lambda's pointers cannot be `__restrict`, so each load would wait for every store before it. Where the launch finds
// that they are the starts of different allocations:
//  - accesses through different pointers get different alias scopes, which lets LLVM keep values in registers;
//  - loads through a pointer that nothing writes through become ld.global.nc, which ptxas moves above stores;
//  - the pointers are aligned, so the back end merges neighbouring accesses into vectors.
// An access whose address has any other origin, such as a pointer in memory, gets none of this, and if it writes, then
// no load is read-only.
#include "compiler/link/nvptx/versions/versions.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <map>
#include <set>

namespace falx::detail::device_link {
namespace {

/// What one instruction does to global memory.
struct memory_access {
  std::set<std::uint64_t> pointers; ///< their places in the parameter
  std::set<std::uint64_t> written;
  bool has_other_origin = false; ///< it may also use an address that is not theirs
  /// It may write anywhere, or may make visible what the host or another kernel has written.
  bool disturbs_all = false;

  void add(const llvm::Value* address, bool writes) {
    llvm::SmallVector<const llvm::Value*> origins;
    llvm::getUnderlyingObjects(address, origins, nullptr, 0);
    for (const llvm::Value* origin : origins) {
      const std::optional<std::uint64_t> place = place_in_parameter(*origin);
      if (place && *place >= sizeof(gpu_header)) {
        pointers.insert(*place);
        if (writes) written.insert(*place);
      } else if (!llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(origin)) {
        has_other_origin = true;
        disturbs_all |= writes && !llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(origin);
      }
    }
  }
};

/// The address of an instruction of target/nvptx/atomics.hpp that orders nothing else.
const llvm::Value* relaxed_address(const llvm::CallInst& call) {
  llvm::StringRef text = llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString();
  const bool is_relaxed = text.starts_with("atom.relaxed.") || text.starts_with("st.relaxed.");
  if (!is_relaxed || text.count(';') != 1 || text.count('[') != 1 || call.arg_empty() ||
      !text.contains(call.getType()->isVoidTy() ? "[$0]" : "[$1]"))
    return nullptr;
  const auto* number = llvm::dyn_cast<llvm::PtrToIntOperator>(call.getArgOperand(0));
  return number != nullptr ? number->getPointerOperand() : nullptr;
}

memory_access access_of_call(const llvm::CallInst& call) {
  memory_access access;
  const llvm::Function* callee = call.getCalledFunction();
  const llvm::StringRef name = callee != nullptr ? callee->getName() : "";
  if (const llvm::Value* address = call.isInlineAsm() ? relaxed_address(call) : nullptr) {
    access.add(address, true);
  } else if (call.onlyAccessesInaccessibleMemOrArgMem() || name.starts_with("__nv_")) {
    for (const llvm::Use& argument : call.args())
      if (argument->getType()->isPointerTy()) access.add(argument, !call.onlyReadsMemory(argument.getOperandNo()));
    access.has_other_origin |= !call.onlyAccessesArgMemory();
    access.disturbs_all |= call.isVolatile();
  } else {
    access.has_other_origin = true;
    // A barrier shows an item only what others of this kernel have written.
    access.disturbs_all = !name.starts_with("llvm.nvvm.barrier.cta.") && name != "llvm.nvvm.bar.warp.sync" &&
                          name != "llvm.nvvm.membar.cta";
  }
  return access;
}

memory_access access_of(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) return access_of_call(*call);
  memory_access access;
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  if (const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction); address && !instruction.isAtomic())
    access.add(address, llvm::isa<llvm::StoreInst>(instruction));
  else if (update != nullptr && update->getOrdering() == llvm::AtomicOrdering::Monotonic)
    access.add(update->getPointerOperand(), true);
  else
    access.has_other_origin = access.disturbs_all = true;
  access.disturbs_all |= instruction.isVolatile() && !access.pointers.empty();
  return access;
}

using access_map = llvm::MapVector<llvm::Instruction*, memory_access>;

/// Without a gain, the version would only shut out the launches whose pointers are elsewhere.
bool can_gain(const llvm::Function& kernel, const access_map& accesses) {
  const auto late = after_writes(kernel, [](const llvm::Instruction& each) { return each.mayWriteToMemory(); });
  std::set<std::tuple<const llvm::BasicBlock*, unsigned, std::uint64_t>> neighbours;
  return llvm::any_of(accesses, [&](const auto& entry) {
    const auto& [instruction, access] = entry;
    return !access.pointers.empty() &&
           ((llvm::isa<llvm::LoadInst>(instruction) && late.contains(instruction)) ||
            llvm::isa<llvm::MemIntrinsic>(instruction) ||
            !neighbours.emplace(instruction->getParent(), instruction->getOpcode(), *access.pointers.begin()).second);
  });
}

void add_scopes(llvm::LLVMContext& context, const access_map& accesses, const memory_access& all) {
  llvm::MDBuilder metadata(context);
  llvm::MDNode* domain = metadata.createAnonymousAliasScopeDomain();
  // The pointers that are only read may be equal, so they share a scope.
  llvm::MDNode* of_readers = metadata.createAnonymousAliasScope(domain);
  std::map<std::uint64_t, llvm::MDNode*> scopes;
  for (const std::uint64_t place : all.pointers)
    scopes[place] = all.written.contains(place) ? metadata.createAnonymousAliasScope(domain) : of_readers;

  for (const auto& [instruction, access] : accesses) {
    if (access.has_other_origin || access.pointers.empty()) continue;
    llvm::SetVector<llvm::Metadata*> own;
    llvm::SetVector<llvm::Metadata*> others;
    for (const std::uint64_t place : access.pointers) own.insert(scopes[place]);
    for (const auto& [place, scope] : scopes)
      if (!own.contains(scope)) others.insert(scope);
    const auto append = [&](unsigned kind, const llvm::SetVector<llvm::Metadata*>& list) {
      instruction->setMetadata(kind, llvm::MDNode::concatenate(instruction->getMetadata(kind),
                                                               llvm::MDNode::get(context, list.getArrayRef())));
    };
    append(llvm::LLVMContext::MD_alias_scope, own);
    append(llvm::LLVMContext::MD_noalias, others);
    if (!all.disturbs_all && llvm::isa<llvm::LoadInst>(instruction) && own.size() == 1 && own.front() == of_readers)
      instruction->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(context, {}));
  }
}

} // namespace

llvm::DenseSet<const llvm::Instruction*> after_writes(const llvm::Function& kernel,
                                                      llvm::function_ref<bool(const llvm::Instruction&)> writes) {
  llvm::DenseSet<const llvm::Instruction*> found;
  llvm::SmallVector<const llvm::Instruction*> pending;
  for (const llvm::Instruction& each : llvm::instructions(kernel))
    if (writes(each) && !each.isTerminator()) pending.push_back(each.getNextNode());
  while (!pending.empty()) {
    const llvm::Instruction* next = pending.pop_back_val();
    if (!found.insert(next).second) continue;
    if (!next->isTerminator())
      pending.push_back(next->getNextNode());
    else
      for (const llvm::BasicBlock* block : llvm::successors(next)) pending.push_back(&block->front());
  }
  return found;
}

void assume_distinct_pointers(llvm::Function& kernel, version_facts& version) {
  access_map accesses;
  memory_access all;
  for (llvm::Instruction& each : llvm::instructions(kernel)) {
    if (!each.mayReadOrWriteMemory()) continue;
    const memory_access& access = accesses[&each] = access_of(each);
    all.pointers.insert(access.pointers.begin(), access.pointers.end());
    all.written.insert(access.written.begin(), access.written.end());
    all.disturbs_all |= access.disturbs_all;
  }
  if (!can_gain(kernel, accesses)) return;

  add_scopes(kernel.getContext(), accesses, all);
  for (const std::uint64_t place : all.pointers)
    (all.written.contains(place) ? version.written_pointers : version.read_pointers).push_back(place);
  llvm::IRBuilder<> values(kernel.getContext());
  llvm::MDNode* alignment = llvm::MDNode::get(kernel.getContext(), llvm::ConstantAsMetadata::get(values.getInt64(16)));
  for (llvm::Instruction& each : llvm::instructions(kernel))
    if (const auto place = place_in_parameter(each);
        place && all.pointers.contains(*place) && each.getType()->isPointerTy())
      each.setMetadata(llvm::LLVMContext::MD_align, alignment);
}

} // namespace falx::detail::device_link
