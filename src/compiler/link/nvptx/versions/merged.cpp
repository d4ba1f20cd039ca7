// A thread that loads a few bytes and stores a few cannot keep a GPU's memory busy, and its work-group takes as long to
// start as to run. So a thread runs its item of several work-groups, which SYCL leaves unordered, and first issues the
// loads of all of them:
//
//   i = group * size + item;             i0 = 2 * group * size + item;  i1 = i0 + size;
//   if (i < n) out[i] = f(in[i]);   =>   if (i0 < n) x0 = in[i0];       if (i1 < n) x1 = in[i1];
//                                        if (i0 < n) out[i0] = f(x0);   if (i1 < n) out[i1] = f(x1);
//
// The kernel may have any branches but no loop. A load goes first if no store of its own item can change what it reads.
#include "compiler/link/nvptx/versions/versions.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <deque>
#include <map>

namespace falx::detail::device_link {
namespace {

/// A longer kernel hides latency by itself. Both limits are for all the items of a thread together.
constexpr std::size_t most_merged_instructions = 800;
constexpr std::uint64_t most_early_bytes = 128;
constexpr unsigned most_merged_groups = 4;

/// Whether `instruction` means the same when its work-group shares threads with others.
bool can_merge(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
    return !instruction.isAtomic() && !instruction.isVolatile();
  if (llvm::isa<llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(instruction)) return true;
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    return call->getIntrinsicID() != llvm::Intrinsic::not_intrinsic && !call->isConvergent() &&
           call->doesNotAccessMemory() && call->getIntrinsicID() != llvm::Intrinsic::nvvm_read_ptx_sreg_nctaid_x;
  if (instruction.isTerminator()) return llvm::isa<llvm::BranchInst, llvm::ReturnInst>(instruction);
  return !llvm::isa<llvm::AllocaInst>(instruction) && !instruction.mayReadOrWriteMemory();
}

bool uses_local_memory(const llvm::Function& kernel) {
  const reach reached = reachable_from(kernel);
  return llvm::any_of(llvm::make_first_range(reached), [](const llvm::Constant* used) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(used);
    return variable != nullptr && variable->getAddressSpace() == local_memory_space;
  });
}

/// Loads of one block that do not depend on each other. They stay together, for the back end to merge.
using load_batch = llvm::SmallVector<llvm::LoadInst*>;

/// The loads that can go before all of the kernel's stores, in an order in which each batch needs only earlier ones.
std::vector<load_batch> early_loads(llvm::Function& kernel) {
  constexpr unsigned never = ~0U;
  const auto late =
      after_writes(kernel, [](const llvm::Instruction& each) { return llvm::isa<llvm::StoreInst>(each); });
  llvm::DenseMap<const llvm::Value*, unsigned> depths; // how many loads, one after the other, lead to a value or block
  std::map<unsigned, llvm::MapVector<llvm::BasicBlock*, load_batch>> batches; // by depth
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&kernel)) {
    unsigned entered = 0;
    for (llvm::BasicBlock* before : llvm::predecessors(block)) {
      const auto* branch = llvm::cast<llvm::BranchInst>(before->getTerminator());
      entered = std::max(
          {entered, depths.lookup(before), branch->isConditional() ? depths.lookup(branch->getCondition()) : 0});
    }
    depths[block] = entered;
    for (llvm::Instruction& each : *block) {
      auto* load = place_in_parameter(each) ? nullptr : llvm::dyn_cast<llvm::LoadInst>(&each);
      unsigned depth = load != nullptr || llvm::isa<llvm::PHINode>(each) ? entered : 0;
      for (const llvm::Value* operand : each.operand_values()) depth = std::max(depth, depths.lookup(operand));
      if (load != nullptr && late.contains(load) && !load->hasMetadata(llvm::LLVMContext::MD_invariant_load))
        depth = never;
      if (load != nullptr && depth != never) batches[++depth][block].push_back(load);
      depths[&each] = depth;
    }
  }
  std::vector<load_batch> result;
  for (const auto& [depth, by_block] : batches) llvm::append_range(result, llvm::make_second_range(by_block));
  return result;
}

/// One of a thread's items. What its early loads need is computed whether or not the item comes to it.
class merged_item {
public:
  merged_item(llvm::IRBuilder<>& builder, llvm::Function& original, llvm::Value* group, llvm::Value* exists)
      : m_builder(builder), m_original(original), m_exists(exists) {
    m_early[&original.getEntryBlock()] = exists;
    m_early[original.getArg(0)] = builder.GetInsertBlock()->getParent()->getArg(0);
    for (llvm::Instruction& each : llvm::instructions(original))
      if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
          call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x)
        m_early[call] = group;
  }

  void load_early(const load_batch& batch) {
    for (llvm::LoadInst* load : batch) early(load->getPointerOperand());
    llvm::Value* wanted = is_reached(*batch.front()->getParent());
    llvm::BasicBlock* before = m_builder.GetInsertBlock();
    llvm::BasicBlock* loading = new_block();
    llvm::BasicBlock* after = new_block();
    m_builder.CreateCondBr(wanted, loading, after);
    for (llvm::LoadInst* load : batch) {
      m_builder.SetInsertPoint(loading);
      llvm::Value* loaded = copy_of(*load);
      m_builder.SetInsertPoint(after);
      llvm::PHINode* result = m_builder.CreatePHI(load->getType(), 2);
      result->addIncoming(loaded, loading);
      result->addIncoming(llvm::PoisonValue::get(load->getType()), before);
      m_early[load] = result;
    }
    llvm::IRBuilder<>(loading).CreateBr(after);
  }

  void run_rest() {
    llvm::ValueToValueMapTy copies;
    copies[m_original.getArg(0)] = m_early[m_original.getArg(0)];
    llvm::SmallVector<llvm::BasicBlock*> blocks;
    for (llvm::BasicBlock& block : m_original)
      copies[&block] = blocks.emplace_back(llvm::CloneBasicBlock(&block, copies, "", &function()));
    llvm::remapInstructionsInBlocks(blocks, copies);
    for (llvm::Instruction& each : llvm::instructions(m_original)) {
      auto* copy = llvm::cast<llvm::Instruction>(copies[&each]);
      if (llvm::Value* known = m_early.lookup(&each)) copy->replaceAllUsesWith(known);
      if (m_early.contains(&each) || llvm::isa<llvm::NoAliasScopeDeclInst>(copy))
        copy->eraseFromParent();
      else
        forget_scopes(*copy);
    }
    llvm::BasicBlock* after = new_block();
    m_builder.CreateCondBr(m_exists, blocks.front(), after);
    for (llvm::BasicBlock* block : blocks)
      if (llvm::isa<llvm::ReturnInst>(block->getTerminator()))
        llvm::ReplaceInstWithInst(block->getTerminator(), llvm::BranchInst::Create(after));
    m_builder.SetInsertPoint(after);
  }

private:
  llvm::Function& function() const { return *m_builder.GetInsertBlock()->getParent(); }
  llvm::BasicBlock* new_block() const { return llvm::BasicBlock::Create(m_builder.getContext(), "", &function()); }

  llvm::Value* is_taken(llvm::BasicBlock& from, const llvm::BasicBlock& to) {
    const auto* branch = llvm::cast<llvm::BranchInst>(from.getTerminator());
    llvm::Value* reached = is_reached(from);
    if (!branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1)) return reached;
    llvm::Value* test = early(branch->getCondition());
    return m_builder.CreateLogicalAnd(reached, branch->getSuccessor(0) == &to ? test : m_builder.CreateNot(test));
  }

  llvm::Value* is_reached(llvm::BasicBlock& block) {
    if (llvm::Value* known = m_early.lookup(&block)) return known;
    llvm::Value* result = nullptr;
    for (llvm::BasicBlock* before : llvm::predecessors(&block)) {
      llvm::Value* taken = is_taken(*before, block);
      result = result != nullptr ? m_builder.CreateOr(result, taken) : taken;
    }
    return m_early[&block] = result;
  }

  /// It is poison where the item does not come to it.
  llvm::Value* early(llvm::Value* value) {
    if (llvm::Value* known = m_early.lookup(value)) return known;
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr) return value;
    llvm::Value* result = nullptr;
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
      for (const auto [from, incoming] : llvm::zip(phi->blocks(), phi->incoming_values())) {
        llvm::Value* own = early(incoming);
        result = result != nullptr ? m_builder.CreateSelect(is_taken(*from, *phi->getParent()), own, result) : own;
      }
    } else {
      assert(!llvm::isa<llvm::LoadInst>(instruction) || place_in_parameter(*instruction));
      llvm::Instruction* copy = copy_of(*instruction);
      copy->dropUBImplyingAttrsAndMetadata();
      result = copy;
    }
    return m_early[value] = result;
  }

  llvm::Instruction* copy_of(const llvm::Instruction& instruction) {
    llvm::Instruction* copy = instruction.clone();
    for (llvm::Use& operand : copy->operands()) operand.set(early(operand));
    // A GPU divides by 0 without a trap, but LLVM would conclude that the divisor is not 0.
    if (copy->isIntDivRem() && !llvm::isa<llvm::Constant>(copy->getOperand(1)))
      copy->setOperand(1, m_builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax,
                                                          m_builder.CreateFreeze(copy->getOperand(1)),
                                                          llvm::ConstantInt::get(copy->getType(), 1)));
    forget_scopes(*copy);
    return m_builder.Insert(copy);
  }

  /// Those of an inlined function's `__restrict` hold within one item only.
  static void forget_scopes(llvm::Instruction& copy) { copy.setMetadata(llvm::LLVMContext::MD_noalias, nullptr); }

  llvm::IRBuilder<>& m_builder;
  llvm::Function& m_original;
  llvm::Value* m_exists;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> m_early; ///< for a block, whether the item comes to it
};

llvm::Function& merge_groups(llvm::Function& original, llvm::ArrayRef<load_batch> batches, unsigned count) {
  auto& merged = *llvm::Function::Create(original.getFunctionType(), original.getLinkage(),
                                         original.getName() + "_merged", original.getParent());
  merged.copyAttributesFrom(&original);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(original.getContext(), "", &merged));
  llvm::Value* groups = load_parameter(builder, builder.getInt32Ty(), places_in(original).groups(0));
  llvm::Value* first = builder.CreateNUWMul(builder.CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {}),
                                            builder.getInt32(count));
  std::deque<merged_item> items;
  for (unsigned each = 0; each < count; ++each) {
    llvm::Value* group = builder.CreateNUWAdd(first, builder.getInt32(each));
    items.emplace_back(builder, original, group, each == 0 ? builder.getTrue() : builder.CreateICmpULT(group, groups));
  }
  for (const load_batch& batch : batches)
    for (merged_item& item : items) item.load_early(batch);
  for (merged_item& item : items) item.run_rest();
  builder.CreateRetVoid();
  llvm::stripDebugInfo(merged); // its lines would belong to the original
  return merged;
}

} // namespace

void add_merged_versions(llvm::Module& module, std::vector<version_facts>& versions) {
  for (auto version = versions.begin(); version != versions.end(); ++version) {
    llvm::Function& kernel = *module.getFunction(version->symbol);
    llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> loops;
    llvm::FindFunctionBackedges(kernel, loops);
    if (!loops.empty() || !llvm::all_of(llvm::instructions(kernel), can_merge) || uses_local_memory(kernel)) continue;

    const std::vector<load_batch> batches = early_loads(kernel);
    std::uint64_t bytes = 0;
    for (const load_batch& batch : batches)
      for (const llvm::LoadInst* load : batch)
        bytes += std::max<std::uint64_t>(module.getDataLayout().getTypeStoreSize(load->getType()), 4); // a register
    unsigned count = most_merged_groups;
    while (count * bytes > most_early_bytes ||
           std::size_t{count} * kernel.getInstructionCount() > most_merged_instructions)
      count /= 2;
    if (count < 2) continue;

    version_facts merged = *version;
    merged.symbol = merge_groups(kernel, batches, count).getName().str();
    merged.merged_groups = count;
    version = std::next(versions.insert(version, std::move(merged)));
  }
}

} // namespace falx::detail::device_link
