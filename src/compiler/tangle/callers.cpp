// Walks the call graph from callees to callers.
#include "compiler/tangle/tangle.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/GlobalAlias.h>
#include <llvm/Support/Regex.h>

#include <string>

namespace falx::detail::tangle {
namespace {

/// Adds the functions that call `callee` to `callers`. Returns false if it has another use, too.
bool add_callers(llvm::Value& callee, function_set& callers) {
  bool only_called = true;
  for (const llvm::Use& use : callee.uses()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    if (call != nullptr && call->isCallee(&use))
      callers.insert(call->getFunction());
    else if (!llvm::isa<llvm::GlobalAlias>(use.getUser()) || !add_callers(*use.getUser(), callers))
      only_called = false;
  }
  return only_called;
}

/// Whether it is the call operator of a GridBody. This reads the symbol itself, since LLVM cannot demangle some that
/// name a lambda inside a generic lambda.
bool is_kernel(const llvm::Function& function) {
  static const llvm::Regex symbol("^_ZNK4falx6detail.*clERKNS0_8positionILi[123]EEENS0_14scratch_memoryE$");
  return symbol.match(function.getName());
}

void refuse(const llvm::Function& function, const char* reason) {
  function.getContext().emitError("'" + llvm::demangle(function.getName()) + "' leads to a call of entangle, " +
                                  reason);
}

} // namespace

paths find_paths(llvm::Function& marker) {
  paths found;
  function_set reached;
  add_callers(marker, reached);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::Function& function = *reached[next];
    if (is_kernel(function)) {
      found.kernels.insert(&function);
      continue;
    }
    found.helpers.insert(&function);
    if (!add_callers(function, reached))
      refuse(function,
             "so it must be called directly from an nd_range kernel, not through a pointer or a virtual function");
    else if (function.use_empty() && function.hasExternalLinkage())
      refuse(function, "but no nd_range kernel of this file calls it; define it in a header, as inline");
    else if (function.isVarArg())
      refuse(function, "so it may not have a variable number of arguments");
  }
  return found;
}

function_set find_waiting_functions(llvm::Module& module) {
  function_set waiting;
  for (llvm::Function& function : module)
    if (function.getName().contains("15work_group_team")) waiting.insert(&function);
  for (std::size_t next = 0; next < waiting.size(); ++next) add_callers(*waiting[next], waiting);
  return waiting;
}

} // namespace falx::detail::tangle
