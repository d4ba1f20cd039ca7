// Names each sycl::ext::oneapi::experimental::device_global after its falx::detail::global_header, for libfalx.
#include "compiler/link/stages.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>

namespace falx::detail::device_link {

void name_device_global(llvm::GlobalVariable& variable) {
  const std::string title = "the device_global '" + llvm::demangle(variable.getName()) + "'";
  if (!variable.hasInitializer()) fail(title + " is defined in another file; define it inline, in a header");
  llvm::Module& module = *variable.getParent();
  const auto word = [&](unsigned index) {
    const auto* value = llvm::dyn_cast_or_null<llvm::ConstantInt>(
        llvm::ConstantFoldLoadFromConst(variable.getInitializer(), llvm::Type::getInt64Ty(module.getContext()),
                                        llvm::APInt(64, 8 * index), module.getDataLayout()));
    if (value == nullptr || value->isZero()) fail(title + " is not initialized at compile time");
    return std::to_string(value->getZExtValue());
  };
  const std::string name = "__falx_device_global_" + word(0) + "_" + word(1);
  if (module.getNamedValue(name) != nullptr)
    fail(title + " has the same place in the source as another, as in a template or a macro; declare each on its own");
  variable.setName(name);
  variable.setConstant(false);
}

} // namespace falx::detail::device_link
