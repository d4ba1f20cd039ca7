#include "compiler/cpu/files/reach.hpp"

#include "compiler/cpu/files/protocol.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::cpu_passes {
namespace {

/// Whether another module may have its own definition of `value`, to optimise with.
bool can_copy(const GlobalValue& value) {
  if (value.isDeclaration() || value.isInterposable()) return false;
  const auto* variable = dyn_cast<GlobalVariable>(&value);
  const auto* function = dyn_cast<Function>(&value);
  return variable != nullptr ? variable->isConstant() : function != nullptr && !has_labels_as_values(*function);
}

/// Whether the copy needs no original. A kernel may not compare the addresses of functions.
bool can_stand_alone(const GlobalValue& value) {
  return can_copy(value) && (isa<Function>(value) || value.hasGlobalUnnamedAddr());
}

} // namespace

bool has_labels_as_values(const Function& function) {
  return any_of(function, [](const BasicBlock& block) { return block.hasAddressTaken(); });
}

void call_past_aliases(Module& module) {
  for (GlobalAlias& alias : module.aliases())
    if (auto* function = dyn_cast<Function>(alias.getAliasee()); function != nullptr && !alias.isInterposable())
      alias.replaceUsesWithIf(function, [](const Use& use) {
        const auto* call = dyn_cast<CallBase>(use.getUser());
        return call != nullptr && call->isCallee(&use);
      });
}

global_set reached_from(ArrayRef<Function*> roots) {
  SetVector<Constant*> seen(roots.begin(), roots.end());
  const auto add_operands = [&](User& user) {
    for (Value* operand : user.operand_values())
      if (isa_and_nonnull<Constant>(operand) && !isa<ConstantData>(operand)) seen.insert(cast<Constant>(operand));
  };
  global_set found;
  for (std::size_t next = 0; next < seen.size(); ++next) {
    auto* global = dyn_cast<GlobalValue>(seen[next]);
    if (global != nullptr) found.insert(global);
    if (global != nullptr && !can_copy(*global)) continue;
    add_operands(*seen[next]);
    if (auto* function = dyn_cast<Function>(seen[next]))
      for (Instruction& instruction : instructions(function)) add_operands(instruction);
  }
  return found;
}

std::unique_ptr<Module> extract(Module& module, ArrayRef<Function*> roots, StringRef suffix) {
  const global_set reached = reached_from(roots);
  SmallVector<GlobalValue*, 8> shared;
  for (GlobalValue* value : reached) {
    if (value->isDeclarationForLinker() || can_stand_alone(*value)) continue;
    if (value->hasLocalLinkage()) {
      value->setName(value->getName() + suffix);
      value->setLinkage(GlobalValue::ExternalLinkage);
      value->setVisibility(GlobalValue::HiddenVisibility);
    }
    shared.push_back(value);
  }

  ValueToValueMapTy copies;
  std::unique_ptr<Module> part = CloneModule(module, copies, [&](const GlobalValue* value) {
    return reached.contains(const_cast<GlobalValue*>(value)) && can_copy(*value); // NOLINT(*-const-cast): only a key
  });
  part->setModuleInlineAsm("");
  for (Function& function : *part) { // these steps are taken once
    function.removeFnAttr(agreed::levels);
    function.removeFnAttr(agreed::may_link);
  }
  stripNonLineTableDebugInfo(*part); // or a debugger would find each variable twice
  for (GlobalValue* value : reached) {
    auto* copy = cast<GlobalObject>(copies[value]);
    copy->setComdat(nullptr);
    if (copy->isDeclarationForLinker() || is_contained(roots, value)) continue;
    copy->setLinkage(can_stand_alone(*value) ? GlobalValue::InternalLinkage : GlobalValue::AvailableExternallyLinkage);
  }
  for (GlobalValue& value : make_early_inc_range(part->global_values()))
    if (value.isDeclaration() && value.use_empty()) value.eraseFromParent();
  erase_if(shared, [](const GlobalValue* value) { return !value->isDiscardableIfUnused(); });
  appendToCompilerUsed(module, shared);
  return part;
}

} // namespace falx::cpu_passes
