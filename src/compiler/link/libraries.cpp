#include "compiler/link/libraries.hpp"

#include "compiler/link/diagnostics.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace falx::detail::device_link {
namespace {

/// The standard library throws through functions such as std::__throw_out_of_range, which std::array::at and std::visit
/// reach only when they are misused. On a GPU these become failed assertions.
void replace_throwers(llvm::Module& module) {
  llvm::IRBuilder<> builder(module.getContext());
  const auto text = [&](const llvm::Twine& words) { return make_string(builder, words.str()); };
  for (llvm::Function& function : module) {
    const std::string name = function.getName().starts_with("_ZSt") ? llvm::demangle(function.getName()) : "";
    llvm::StringRef exception = name;
    if (!exception.consume_front("std::__throw_")) continue;
    exception = exception.split('(').first;
    exception.consume_back("_fmt");
    function.deleteBody();
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", &function));
    llvm::Type* pointer = generic_pointer(module);
    builder.CreateCall(module.getOrInsertFunction("__assert_fail", builder.getVoidTy(), pointer, pointer,
                                                  builder.getInt32Ty(), pointer),
                       {text("no std::" + exception + " is thrown"), text(module.getSourceFileName()),
                        builder.getInt32(0), text("the standard library")});
    builder.CreateUnreachable();
  }
}

/// Falx's headers report a failed assertion better than the shim can.
void redirect_assertions(llvm::Module& module) {
  llvm::Function* standard = module.getFunction("__assert_fail");
  llvm::Function* own = module.getFunction("__falx_assert_fail");
  if (own == nullptr || own->isDeclaration()) return;
  if (standard != nullptr) standard->replaceAllUsesWith(own);
  own->setLinkage(llvm::GlobalValue::InternalLinkage);
}

} // namespace

llvm::PointerType* generic_pointer(const llvm::Module& module) {
  return llvm::PointerType::get(module.getContext(), module.getTargetTriple().isSPIRV() ? 4 : 0);
}

llvm::Value* make_string(llvm::IRBuilderBase& builder, llvm::StringRef text) {
  return builder.CreateAddrSpaceCast(builder.CreateGlobalString(text, "text", global_memory_space),
                                     generic_pointer(*builder.GetInsertBlock()->getModule()));
}

std::unique_ptr<llvm::Module> open_library(llvm::StringRef file, const llvm::Module& user) {
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> library = llvm::getLazyIRFileModule(file, error, user.getContext());
  if (!library) fail("cannot read " + file + ": " + error.getMessage());
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  // The user's flags say how subnormal numbers are treated, and the linker refuses two opinions.
  if (llvm::NamedMDNode* flags = library->getModuleFlagsMetadata()) flags->eraseFromParent();
  return library;
}

void link_needed(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    fail("cannot link the GPU's libraries");
}

bool is_undefined(const llvm::Function& function) {
  return function.isDeclaration() && !function.isIntrinsic() && !is_external(function);
}

void link_shim(llvm::Module& module, llvm::StringRef shim) {
  replace_throwers(module);
  if (llvm::any_of(module, is_undefined)) link_needed(module, open_library(shim, module));
  redirect_assertions(module);
}

} // namespace falx::detail::device_link
