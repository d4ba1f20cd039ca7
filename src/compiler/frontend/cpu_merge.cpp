// Puts the code of the CPU's device pass into the host's module, before any other pass: see cpu_entries.hpp.
//
//     host:    @run_tasks calls @where, which returns 2          device:  @run_tasks calls @where, which returns 1
//     merged:  internal @run_tasks.1 calls internal @where.1; the host's other code still calls @where
//
// All of the device's functions become internal, so an inline function with two bodies keeps both, in every file.
// Variables stay the host's.
#include "compiler/frontend/cpu_entries.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace falx::detail::frontend {
namespace {

constexpr llvm::StringLiteral device_prefix = "falx.device.";

struct hidden_variable {
  std::string name;
  llvm::GlobalValue::LinkageTypes linkage;
  bool address_matters; ///< it is mutable, or a specialization constant
};

hidden_variable remember(const llvm::GlobalVariable& variable) {
  const auto* type = llvm::dyn_cast<llvm::StructType>(variable.getValueType());
  return {variable.getName().str(), variable.getLinkage(),
          !variable.isConstant() ||
              (type != nullptr && type->hasName() && type->getName().contains("specialization_id"))};
}

/// What the device's module had before its names were hidden.
struct hidden_names {
  std::vector<std::string> exported; ///< SYCL_EXTERNAL functions
  std::vector<hidden_variable> variables;
};

hidden_names hide_names(llvm::Module& device) {
  hidden_names hidden;
  for (llvm::GlobalVariable& list : llvm::make_early_inc_range(device.globals()))
    if (list.hasAppendingLinkage()) list.eraseFromParent();
  if (llvm::NamedMDNode* notes = device.getNamedMetadata("llvm.gcov")) notes->eraseFromParent();
  device.setModuleInlineAsm("");

  for (llvm::GlobalValue& value : device.global_values()) {
    auto* function = llvm::dyn_cast<llvm::Function>(&value);
    const bool is_external = function != nullptr && function->getSection() == "falx_external";
    if (is_external) function->setSection("");
    if (value.isDeclarationForLinker() || value.hasPrivateLinkage()) continue;
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
    const bool is_exported = is_external && !value.isDiscardableIfUnused();
    const bool is_root = is_exported || value.getName() == entries_symbol;
    if (is_exported) hidden.exported.push_back(value.getName().str());
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value); variable != nullptr && !is_root)
      hidden.variables.push_back(remember(*variable));
    // Any other function keeps its name for debuggers; the linker numbers it if the host has one too.
    if (function == nullptr || is_root) value.setName(device_prefix + value.getName());
    value.setLinkage(is_root ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage);
  }
  return hidden;
}

/// The linker may have given equal structures different types.
bool are_equal(const llvm::Constant& left, const llvm::Constant& right) {
  if (&left == &right) return true;
  if (!left.getType()->isAggregateType() || !right.getType()->isAggregateType()) return false;
  for (unsigned i = 0;; ++i) {
    const llvm::Constant* parts[] = {left.getAggregateElement(i), right.getAggregateElement(i)};
    if (parts[0] == nullptr || parts[1] == nullptr) return parts[0] == parts[1];
    if (!are_equal(*parts[0], *parts[1])) return false;
  }
}

/// A constant that has another value under the macro stays the device's own.
void share_variable(llvm::Module& module, const hidden_variable& was) {
  llvm::GlobalVariable* own = module.getNamedGlobal((device_prefix + was.name).str());
  llvm::GlobalVariable* host = module.getNamedGlobal(was.name);
  if (own == nullptr) return;
  if (host != nullptr &&
      (was.address_matters || (host->hasInitializer() && are_equal(*host->getInitializer(), *own->getInitializer())))) {
    own->replaceAllUsesWith(host);
    own->eraseFromParent();
  } else if (host == nullptr && was.address_matters) { // other files may have it
    own->setName(was.name);
    own->setLinkage(was.linkage);
    own->setDSOLocal(own->hasLocalLinkage());
  }
}

std::vector<llvm::Function*> take_entries(llvm::Module& module, const llvm::Twine& name) {
  std::vector<llvm::Function*> entries;
  if (llvm::GlobalVariable* array = module.getNamedGlobal(name.str())) {
    for (llvm::Value* each : array->getInitializer()->operand_values())
      entries.push_back(llvm::cast<llvm::Function>(each));
    array->eraseFromParent();
  }
  return entries;
}

void forward_call(llvm::IRBuilder<>& builder, llvm::Function& callee, llvm::ArrayRef<llvm::Value*> arguments) {
  if (llvm::DISubprogram* scope = builder.GetInsertBlock()->getParent()->getSubprogram())
    builder.SetCurrentDebugLocation(llvm::DILocation::get(callee.getContext(), 0, 0, scope));
  llvm::CallInst* call = builder.CreateCall(&callee, arguments);
  call->setAttributes(callee.getAttributes().removeFnAttributes(callee.getContext()));
  call->getType()->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(call);
}

std::vector<llvm::Value*> arguments_of(llvm::Function& function) {
  const auto pointers = llvm::make_pointer_range(function.args());
  return {pointers.begin(), pointers.end()};
}

/// `entry`, behind a function that first makes the device's object from the host's.
llvm::Function* with_moves(llvm::Function& entry, const entry_replacement& plan) {
  auto* outer = llvm::Function::Create(entry.getFunctionType(), llvm::GlobalValue::InternalLinkage,
                                       entry.getName() + ".moved", entry.getParent());
  outer->setAttributes(entry.getAttributes());
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(entry.getContext(), "", outer));
  std::vector<llvm::Value*> arguments = arguments_of(*outer);
  llvm::Value*& object = arguments[entry.hasStructRetAttr() ? 1 : 0];
  llvm::AllocaInst* moved = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), plan.object_bytes));
  moved->setAlignment(llvm::Align(128));
  for (const auto [from, to, bytes] : plan.moves)
    builder.CreateMemCpy(builder.CreatePtrAdd(moved, builder.getInt64(to)), {},
                         builder.CreatePtrAdd(object, builder.getInt64(from)), {}, bytes);
  object = moved;
  forward_call(builder, entry, arguments);
  return outer;
}

/// Kernels of other files call the host's symbol, so that chooses the body.
void choose_at_run_time(llvm::Function& host, llvm::Function& device) {
  llvm::BasicBlock& start = host.getEntryBlock();
  llvm::BasicBlock* on_host = start.splitBasicBlock(start.getFirstNonPHIOrDbgOrAlloca());
  auto* in_kernel = llvm::BasicBlock::Create(host.getContext(), "", &host);
  start.getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(&start);
  const llvm::FunctionCallee is_in_kernel = // falx::detail::is_in_cpu_kernel()
      host.getParent()->getOrInsertFunction("_ZN4falx6detail16is_in_cpu_kernelEv", builder.getInt1Ty());
  builder.CreateCondBr(builder.CreateCall(is_in_kernel), in_kernel, on_host);
  builder.SetInsertPoint(in_kernel);
  forward_call(builder, device, arguments_of(host));
}

bool is_for_gpus(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return function.isDeclaration() && !function.use_empty() && (name.contains("__nv") || name.contains("__spirv"));
}

struct merge_pass : llvm::PassInfoMixin<merge_pass> {
  static bool isRequired() { return true; }

  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
    const merge_plan& plan = planned_merge();
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> device = llvm::parseIRFile(plan.bitcode_file, error, module.getContext());
    if (!device) llvm::reportFatalUsageError(error.getMessage());
    const hidden_names hidden = hide_names(*device);
    if (llvm::Linker::linkModules(module, std::move(device))) return llvm::PreservedAnalyses::none();

    for (const hidden_variable& each : hidden.variables) share_variable(module, each);
    const std::vector<llvm::Function*> own = take_entries(module, entries_symbol);
    const std::vector<llvm::Function*> theirs = take_entries(module, device_prefix + entries_symbol);
    for (const entry_replacement& each : plan.replacements) {
      llvm::Function* entry = theirs[each.device_index];
      own[each.host_index]->replaceAllUsesWith(each.moves.empty() ? entry : with_moves(*entry, each));
    }
    for (const std::string& name : hidden.exported) {
      llvm::Function* version = module.getFunction((device_prefix + name).str());
      llvm::Function* host = module.getFunction(name);
      if (host == nullptr || host->isDeclaration()) { // only the device pass defines it
        if (host != nullptr) host->replaceAllUsesWith(version), host->eraseFromParent();
        version->setName(name);
        continue;
      }
      version->setLinkage(llvm::GlobalValue::InternalLinkage);
      if (host->getFunctionType() == version->getFunctionType()) choose_at_run_time(*host, *version);
    }

    analyses.invalidate(module, llvm::PreservedAnalyses::none());
    llvm::GlobalDCEPass().run(module, analyses);
    for (const llvm::Function& function : llvm::make_filter_range(module, is_for_gpus))
      module.getContext().emitError("a kernel calls " + function.getName() + ", which only a GPU has");
    return llvm::PreservedAnalyses::none();
  }
};

} // namespace
} // namespace falx::detail::frontend

extern "C" LLVM_ATTRIBUTE_WEAK llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx-cpu-merge", "1", [](llvm::PassBuilder& passes) {
            passes.registerPipelineStartEPCallback([](llvm::ModulePassManager& pipeline, llvm::OptimizationLevel) {
              pipeline.addPass(falx::detail::frontend::merge_pass());
            });
          }};
}
