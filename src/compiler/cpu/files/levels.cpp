#include "compiler/cpu/files/levels.hpp"

#include "compiler/cpu/files/protocol.hpp"
#include "compiler/cpu/files/reach.hpp"
#include "compiler/cpu/host_code.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/TargetParser/X86TargetParser.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::cpu_passes {
namespace {

/// The function that `use` calls, or hands to libfalx to call, if it can have versions. Others may compare the address
/// of any other function.
Function* version_target(const Use& use) {
  auto* function = dyn_cast<Function>(use.get());
  if (function == nullptr || function->isDeclaration() || function->isInterposable()) return nullptr;
  const auto* call = dyn_cast<CallBase>(use.getUser());
  const bool is_called = call != nullptr && (call->isCallee(&use) || calls(call, "__falx_cpu_compile"));
  return is_called || is_cpu_entry(*function) ? function : nullptr;
}

/// A call with a vector in a register has another form at another level, so the callee would have to change too.
bool has_fixed_level(Function& function) {
  return function.getFnAttributeAsParsedInteger("min-legal-vector-width") > 128 || has_labels_as_values(function);
}

void raise_level(Function& function, char level) {
  const std::string processor = std::string("x86-64-v") + level;
  SmallVector<StringRef, 32> features;
  X86::getFeaturesForCPU(processor, features);
  std::string list = function.getFnAttribute("target-features").getValueAsString().str();
  for (const StringRef feature : features) list += ",+" + feature.str();
  function.addFnAttr("target-cpu", processor);
  function.addFnAttr("target-features", list);
}

void call_if_level(Function& entry, Function& version, unsigned level) {
  BasicBlock& start = entry.getEntryBlock();
  BasicBlock* otherwise = start.splitBasicBlock(start.getFirstNonPHIOrDbgOrAlloca());
  start.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&start);
  locate_in_function(builder);
  BasicBlock* chosen = BasicBlock::Create(entry.getContext(), "", &entry);
  Value* own = call_by_name(builder, "__falx_cpu_level", builder.getInt32Ty(), {});
  builder.CreateCondBr(builder.CreateICmpUGE(own, builder.getInt32(level)), chosen, otherwise);
  builder.SetInsertPoint(chosen);
  CallInst* call = builder.CreateCall(&version, SmallVector<Value*, 8>(make_pointer_range(entry.args())));
  call->setAttributes(version.getAttributes().removeFnAttributes(entry.getContext()));
  call->getType()->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(call);
}

} // namespace

void add_level_versions(Module& module) {
  SetVector<Function*> code;
  for (Function& function : module)
    if (function.getName().starts_with("_ZN4falx6detail3cpu5entry") && function.hasFnAttribute(agreed::levels) &&
        !function.isDeclaration() && !has_fixed_level(function))
      code.insert(&function);
  const std::size_t entries = code.size();
  if (entries == 0) return;
  for (std::size_t next = 0; next < code.size(); ++next)
    for (Instruction& instruction : instructions(code[next]))
      for (const Use& use : instruction.operands())
        if (Function* target = version_target(use); target != nullptr && !has_fixed_level(*target)) code.insert(target);

  const StringRef levels = code.front()->getFnAttribute(agreed::levels).getValueAsString();
  SmallVector<DenseMap<Function*, Function*>, 3> versions;
  for (const char level : levels) {
    DenseMap<Function*, Function*>& version = versions.emplace_back();
    for (Function* original : code) {
      ValueToValueMapTy copies;
      Function* copy = version[original] = CloneFunction(original, copies);
      copy->setName(original->getName() + ".v" + Twine(level));
      copy->setLinkage(GlobalValue::InternalLinkage);
      copy->setComdat(nullptr);
      raise_level(*copy, level);
    }
    for (Function* original : code)
      for (Instruction& instruction : instructions(version[original]))
        for (Use& use : instruction.operands())
          if (Function* copy = version.lookup(version_target(use))) use.set(copy);
  }
  // Each test goes before those of the lower levels.
  for (auto [level, version] : zip(levels, versions))
    for (Function* entry : code.getArrayRef().take_front(entries)) call_if_level(*entry, *version[entry], level - '0');
}

} // namespace falx::cpu_passes
