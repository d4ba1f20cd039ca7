// Chooses where each variable of a hierarchical kernel's work-group scope lives.
#include "compiler/link/hierarchy.hpp"
#include "compiler/link/module.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Scalar/SROA.h>

namespace falx::detail::device_link::hierarchy {
namespace {

constexpr const char* pin_function = "falx.pin";

/// Beyond this, a copy for each thread costs more than the barriers around a shared one.
constexpr std::uint64_t most_copied_bytes = 256;

/// What the kernel does with the address of a variable.
struct variable_uses {
  bool escapes_group_scope = false;
  bool items_may_write = false;
  llvm::SmallVector<llvm::CallInst*, 1> own_value_markers;
};

bool is_call_of(const llvm::User* user, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

bool derives_from_only(const llvm::Instruction& pointer, const llvm::AllocaInst& variable) {
  if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(pointer)) return true;
  if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(pointer)) return false;
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(&pointer, objects, nullptr, 0);
  return objects.size() == 1 && objects.front() == &variable;
}

bool only_reads(const llvm::Use& use) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(use.getUser())) return load->isSimple();
  if (llvm::isa<llvm::ICmpInst, llvm::LifetimeIntrinsic>(use.getUser())) return true;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
  return call != nullptr && call->isArgOperand(&use) && call->doesNotCapture(use.getOperandNo()) &&
         call->onlyReadsMemory(use.getOperandNo());
}

bool only_writes(const llvm::Use& use) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(use.getUser()))
    return store->isSimple() && use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  return llvm::isa<llvm::MemIntrinsic>(use.getUser());
}

variable_uses find_uses(const kernel_parts& kernel, llvm::AllocaInst& variable) {
  variable_uses found;
  llvm::SetVector<llvm::Value*> pointers;
  pointers.insert(&variable);
  for (std::size_t next = 0; next < pointers.size(); ++next) {
    for (const llvm::Use& use : pointers[next]->uses()) {
      auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (is_call_of(user, pin_function) || only_reads(use)) continue;
      if (derives_from_only(*user, variable))
        pointers.insert(user);
      else if (is_call_of(user, own_value_function))
        found.own_value_markers.push_back(llvm::cast<llvm::CallInst>(user));
      else if (!kernel.group_scope.contains(user->getParent()))
        found.items_may_write = true;
      else if (!only_writes(use))
        found.escapes_group_scope = true;
    }
  }
  return found;
}

std::uint64_t size_argument(const llvm::CallInst& marker, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(marker.getArgOperand(index))->getZExtValue();
}

/// Whether each thread can have its own copy of `variable`. A private_memory is then cut down to one value.
bool copy_for_each_thread(const kernel_parts& kernel, llvm::AllocaInst& variable) {
  const variable_uses uses = find_uses(kernel, variable);
  const std::optional<llvm::TypeSize> bytes = variable.getAllocationSize(variable.getDataLayout());
  if (uses.escapes_group_scope || !bytes) return false;
  if (uses.own_value_markers.empty()) return !uses.items_may_write && *bytes <= most_copied_bytes;

  if (llvm::any_of(uses.own_value_markers,
                   [&](const llvm::CallInst* each) { return size_argument(*each, 1) != *bytes; }))
    return false;
  llvm::IRBuilder<> builder(&variable);
  variable.setAllocatedType(llvm::ArrayType::get(builder.getInt8Ty(), size_argument(*uses.own_value_markers[0], 2)));
  for (llvm::CallInst* marker : uses.own_value_markers) {
    marker->replaceAllUsesWith(builder.getTrue());
    marker->eraseFromParent();
  }
  return true;
}

void move_to_local_memory(llvm::AllocaInst& variable) {
  const std::optional<llvm::TypeSize> bytes = variable.getAllocationSize(variable.getDataLayout());
  if (!bytes) return; // the link refuses an array of variable length
  for (llvm::User* user : llvm::make_early_inc_range(variable.users()))
    if (auto* lifetime = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) lifetime->eraseFromParent();
  llvm::Type* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(variable.getContext()), *bytes);
  variable.replaceAllUsesWith(make_local_variable(*variable.getFunction(), type, variable.getAlign()));
  variable.eraseFromParent();
}

} // namespace

llvm::Constant* make_local_variable(llvm::Function& kernel, llvm::Type* type, llvm::Align alignment) {
  auto* variable = new llvm::GlobalVariable(*kernel.getParent(), type, false, llvm::GlobalValue::InternalLinkage,
                                            llvm::UndefValue::get(type), "work_group_variable", nullptr,
                                            llvm::GlobalValue::NotThreadLocal, local_memory_space);
  variable->setAlignment(alignment);
  return llvm::ConstantExpr::getAddrSpaceCast(variable, llvm::PointerType::getUnqual(kernel.getContext()));
}

// A closure that refers to a variable hides its uses. So the closures are dissolved first, round by round, while a call
// pins each variable that is still undecided to its memory.
void place_variables(const kernel_parts& kernel, llvm::ArrayRef<llvm::AllocaInst*> variables,
                     llvm::FunctionAnalysisManager& analyses) {
  llvm::IRBuilder<> builder(kernel.code.getContext());
  llvm::FunctionCallee pin =
      kernel.code.getParent()->getOrInsertFunction(pin_function, builder.getVoidTy(), builder.getPtrTy());
  llvm::SmallVector<llvm::CallInst*> pins;
  for (llvm::AllocaInst* variable : variables) {
    builder.SetInsertPoint(&*variable->getParent()->getFirstNonPHIOrDbgOrAlloca());
    if (!variable->comesBefore(&*builder.GetInsertPoint())) builder.SetInsertPoint(variable->getNextNode());
    pins.push_back(builder.CreateCall(pin, variable));
  }
  const auto variable_of = [](llvm::CallInst* call) { return llvm::cast<llvm::AllocaInst>(call->getArgOperand(0)); };
  for (std::size_t before = 0; before != pins.size();) {
    before = pins.size();
    llvm::erase_if(pins, [&](llvm::CallInst* call) {
      if (!copy_for_each_thread(kernel, *variable_of(call))) return false;
      call->eraseFromParent();
      return true;
    });
    analyses.invalidate(kernel.code, llvm::PreservedAnalyses::none());
    llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(kernel.code, analyses);
  }
  for (llvm::CallInst* call : pins) {
    llvm::AllocaInst* variable = variable_of(call);
    call->eraseFromParent();
    move_to_local_memory(*variable);
  }
  llvm::cast<llvm::Function>(pin.getCallee())->eraseFromParent();
}

} // namespace falx::detail::device_link::hierarchy
