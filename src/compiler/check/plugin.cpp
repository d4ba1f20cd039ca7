// Checked mode's instrumentation: work-group kernels tell libfalx of every access that may be to local memory, and
// each barrier keeps its place in the source.
//
//   before:  store i32 %v, ptr %p
//   after:   call void @__falx_note_access(ptr %p, i64 4, i32 1)
//            store i32 %v, ptr %p
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

namespace falx::detail::check {
namespace {

/// The instantiations of cpu::run_items, and all that they call in this file.
llvm::SetVector<llvm::Function*> kernel_functions(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> found;
  for (llvm::Function& function : module)
    if (function.getName().starts_with("_ZN4falx6detail3cpu9run_items")) found.insert(&function);
  for (std::size_t i = 0; i < found.size(); ++i)
    for (llvm::Instruction& instruction : llvm::instructions(*found[i]))
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call != nullptr && call->getCalledFunction() != nullptr)
        found.insert(call->getCalledFunction());
  return found;
}

bool orders_memory(const llvm::Instruction& instruction) {
  const auto is_strong = llvm::isStrongerThanMonotonic;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return is_strong(load->getOrdering());
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) return is_strong(store->getOrdering());
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) return is_strong(update->getOrdering());
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return is_strong(swap->getMergedOrdering());
  return true; // a fence
}

void instrument(llvm::Instruction& instruction) {
  llvm::Module& module = *instruction.getModule();
  llvm::IRBuilder<> builder(&instruction);
  const auto call = [&](const char* name, llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (llvm::Value* argument : arguments) types.push_back(argument->getType());
    llvm::CallInst* made = builder.CreateCall(
        module.getOrInsertFunction(name, llvm::FunctionType::get(builder.getVoidTy(), types, false)), arguments);
    made->setDoesNotThrow();
    made->setCannotMerge(); // the address of the call names the source line
  };
  const auto note = [&](llvm::Value* address, llvm::Value* bytes, bool is_write) {
    if (llvm::isa<llvm::AllocaInst, llvm::GlobalValue>(llvm::getUnderlyingObject(address))) return;
    call("__falx_note_access",
         {address, builder.CreateZExt(bytes, builder.getInt64Ty()), builder.getInt32(is_write ? 1 : 0)});
  };

  if (instruction.isAtomic()) {
    if (orders_memory(instruction)) call("__falx_note_fence", {});
  } else if (llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction)) {
    note(address, builder.getInt64(module.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&instruction))),
         llvm::isa<llvm::StoreInst>(instruction));
  } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block)) note(copy->getRawSource(), copy->getLength(), false);
    note(block->getRawDest(), block->getLength(), true);
  }
}

/// libfalx tells barriers apart by the calls that lead to them, so the optimiser must not merge two such calls.
struct keep_barriers_apart : llvm::PassInfoMixin<keep_barriers_apart> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    llvm::SetVector<llvm::Function*> waiting;
    for (llvm::Function& function : module)
      if (function.getName().contains("3cpu13wait_for_team") || function.getName().contains("3cpu16exchange_in_team"))
        waiting.insert(&function);
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      waiting[i]->addFnAttr(llvm::Attribute::NoMerge);
      for (llvm::User* user : waiting[i]->users())
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) waiting.insert(call->getFunction());
    }
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct note_accesses : llvm::PassInfoMixin<note_accesses> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    for (llvm::Function* function : kernel_functions(module))
      for (llvm::Instruction& instruction : llvm::instructions(*function)) instrument(instruction);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace
} // namespace falx::detail::check

extern "C" LLVM_ATTRIBUTE_WEAK llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx-check", "1", [](llvm::PassBuilder& passes) {
            passes.registerPipelineStartEPCallback([](llvm::ModulePassManager& pipeline, auto...) {
              pipeline.addPass(falx::detail::check::keep_barriers_apart());
            });
            // After inlining, so that most private accesses are gone; before vectorising, which merges accesses.
            passes.registerOptimizerEarlyEPCallback([](llvm::ModulePassManager& pipeline, auto...) {
              pipeline.addPass(falx::detail::check::note_accesses());
            });
          }};
}
