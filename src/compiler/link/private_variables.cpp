// Gives each work-item its own copy of the variables that Falx's headers use as a GPU's thread_local.
#include "compiler/link/callers.hpp"
#include "compiler/link/module.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::detail::device_link {
namespace {

/// The functions from which a use of `variable` outside a kernel can be reached, or code that this module lacks.
function_set functions_that_share(llvm::GlobalVariable& variable) {
  llvm::SmallVector<llvm::Constant*> readers;
  for (llvm::Function& function : llvm::make_filter_range(*variable.getParent(), is_import))
    readers.push_back(&function);
  for (llvm::User* user : variable.users())
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
        instruction && !is_kernel(*instruction->getFunction()))
      readers.push_back(instruction->getFunction());
  return functions_above(readers);
}

/// All items write the same value before they read it, so they need no barrier.
void move_to_local_memory(llvm::GlobalVariable& variable) {
  auto* shared =
      new llvm::GlobalVariable(*variable.getParent(), variable.getValueType(), false,
                               llvm::GlobalValue::LinkOnceAnyLinkage, llvm::UndefValue::get(variable.getValueType()),
                               "", nullptr, llvm::GlobalValue::NotThreadLocal, local_memory_space);
  shared->takeName(&variable);
  shared->setAlignment(variable.getAlign());
  // Every use is a cast to a generic pointer, which takes either address space.
  for (llvm::User* user : llvm::make_early_inc_range(variable.users()))
    if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(user)) cast->setOperand(0, shared);
  variable.replaceAllUsesWith(llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(shared, variable.getType()));
  variable.eraseFromParent();
}

void move_to_stack(llvm::GlobalVariable& variable, const function_set& except) {
  llvm::DenseMap<llvm::Function*, llvm::Value*> copies;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr || !is_kernel(*user->getFunction()) || except.contains(user->getFunction())) continue;
    llvm::Value*& copy = copies[user->getFunction()];
    if (copy == nullptr) {
      llvm::IRBuilder<> builder(&*user->getFunction()->front().getFirstNonPHIOrDbgOrAlloca());
      llvm::AllocaInst* slot = builder.CreateAlloca(variable.getValueType());
      slot->setAlignment(std::max(slot->getAlign(), variable.getAlign().valueOrOne()));
      builder.CreateStore(variable.getInitializer(), slot);
      copy = builder.CreateAddrSpaceCast(slot, variable.getType()); // every use casts it back
    }
    use.set(copy);
  }
}

/// If no code can give `variable` another value than its first, puts that in the place of each load. Its readers then
/// need not be inlined.
void fold_if_constant(llvm::GlobalVariable& variable) {
  // A function that this image exports runs in the kernels of others.
  if (llvm::any_of(*variable.getParent(),
                   [](const llvm::Function& each) { return is_entry(each, image_kind::exports); }))
    return;
  llvm::SmallVector<llvm::LoadInst*> loads;
  llvm::SmallVector<llvm::Instruction*> casts;
  for (llvm::User* address : variable.users()) {
    auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(address);
    if (cast == nullptr) return;
    casts.push_back(cast);
    for (llvm::User* access : cast->users()) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(access);
      if (llvm::isa<llvm::LoadInst>(access) && access->getType() == variable.getValueType())
        loads.push_back(llvm::cast<llvm::LoadInst>(access));
      else if (store == nullptr || store->getValueOperand() != variable.getInitializer())
        return;
    }
  }
  for (llvm::LoadInst* load : loads) {
    load->replaceAllUsesWith(variable.getInitializer());
    load->eraseFromParent();
  }
  for (llvm::Instruction* cast : casts)
    if (cast->use_empty()) cast->eraseFromParent();
}

} // namespace

bool is_private(const llvm::GlobalVariable& variable) { return variable.getName().contains("__falx_private_"); }

void localise_private_variables(llvm::Module& module) {
  llvm::SmallVector<llvm::Constant*> variables;
  for (llvm::GlobalVariable& variable : module.globals())
    if (is_private(variable) && variable.hasInitializer()) variables.push_back(&variable);
  llvm::convertUsersOfConstantsToInstructions(variables);
  for (llvm::Constant* each : variables) fold_if_constant(*llvm::cast<llvm::GlobalVariable>(each));

  const function_set users = functions_above(variables);
  const function_set inlinable = without_recursive(users);
  for (llvm::Function* function : users)
    if (is_kernel(*function)) inline_calls(*function, inlinable);
  llvm::convertUsersOfConstantsToInstructions(variables); // inlining folds them again
  for (llvm::Constant* each : variables) {
    auto& variable = *llvm::cast<llvm::GlobalVariable>(each);
    const bool is_uniform = variable.getName().contains("__falx_private_uniform_");
    move_to_stack(variable, is_uniform ? functions_that_share(variable) : function_set());
    if (is_uniform) move_to_local_memory(variable);
  }
}

} // namespace falx::detail::device_link
