// Gives each work-item its own copy of the variables that Falx's headers use as a GPU's thread_local.
#include "compiler/link/stages.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::detail::device_link {
namespace {

using function_set = llvm::SetVector<llvm::Function*>;

/// The functions that use one of `values`, and those that use one of them in turn.
function_set functions_above(llvm::ArrayRef<llvm::Constant*> values) {
  function_set found;
  const auto add_users = [&](llvm::Value* value) {
    for (llvm::User* user : value->users())
      if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(user)) found.insert(instruction->getFunction());
  };
  llvm::for_each(values, add_users);
  for (std::size_t next = 0; next < found.size(); ++next) add_users(found[next]);
  return found;
}

void inline_calls(llvm::Function& kernel, const function_set& callees) {
  llvm::SmallVector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(kernel))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) calls.push_back(call);
  while (!calls.empty()) {
    llvm::CallBase* call = calls.pop_back_val();
    if (!callees.contains(call->getCalledFunction())) continue;
    llvm::InlineFunctionInfo inlined;
    if (llvm::InlineFunction(*call, inlined, true).isSuccess()) llvm::append_range(calls, inlined.InlinedCallSites);
  }
}

void move_to_stack(llvm::GlobalVariable& variable) {
  llvm::DenseMap<llvm::Function*, llvm::Value*> copies;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr || !is_entry(*user->getFunction(), image_kind::kernels)) continue;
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

} // namespace

bool is_private(const llvm::GlobalVariable& variable) { return variable.getName().contains("__falx_private_"); }

void localise_private_variables(llvm::Module& module) {
  llvm::SmallVector<llvm::Constant*> variables;
  for (llvm::GlobalVariable& variable : module.globals())
    if (is_private(variable) && variable.hasInitializer()) variables.push_back(&variable);
  llvm::convertUsersOfConstantsToInstructions(variables);

  const function_set users = functions_above(variables);
  function_set inlinable = users;
  inlinable.remove_if([](llvm::Function* function) { return functions_above({function}).contains(function); });
  for (llvm::Function* function : users)
    if (is_entry(*function, image_kind::kernels)) inline_calls(*function, inlinable);
  llvm::convertUsersOfConstantsToInstructions(variables); // inlining folds them again
  for (llvm::Constant* variable : variables) move_to_stack(*llvm::cast<llvm::GlobalVariable>(variable));
}

} // namespace falx::detail::device_link
