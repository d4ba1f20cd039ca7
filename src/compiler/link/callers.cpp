#include "compiler/link/callers.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::detail::device_link {

function_set functions_above(llvm::ArrayRef<llvm::Constant*> values) {
  function_set found;
  llvm::SetVector<llvm::Constant*> pending(values.begin(), values.end());
  for (std::size_t next = 0; next < pending.size(); ++next) {
    for (llvm::User* user : pending[next]->users()) {
      auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
      if (instruction != nullptr) found.insert(instruction->getFunction());
      // A table of function pointers is a step on the way.
      pending.insert(instruction != nullptr ? instruction->getFunction() : llvm::cast<llvm::Constant>(user));
    }
  }
  return found;
}

function_set without_recursive(function_set functions) {
  functions.remove_if([](llvm::Function* function) { return functions_above({function}).contains(function); });
  return functions;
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

} // namespace falx::detail::device_link
