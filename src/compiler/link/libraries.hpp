// Links the shim, which has what kernels need of the C and C++ libraries beyond mathematics.
#pragma once

#include "compiler/link/module.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::detail::device_link {

/// The type of a C++ pointer.
llvm::PointerType* generic_pointer(const llvm::Module& module);

/// A generic pointer to a copy of `text` on the GPU.
llvm::Value* make_string(llvm::IRBuilderBase& builder, llvm::StringRef text);

/// Only the bodies that are linked are ever read.
std::unique_ptr<llvm::Module> open_library(llvm::StringRef file, const llvm::Module& user);
void link_needed(llvm::Module& module, std::unique_ptr<llvm::Module> library);

/// Whether a library must supply `function`.
bool is_undefined(const llvm::Function& function);

void link_shim(llvm::Module& module, llvm::StringRef shim);

} // namespace falx::detail::device_link
