// What a function reaches, and a module of its own for that.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

#include <llvm/ADT/SetVector.h>

namespace falx::cpu_passes {

using global_set = SetVector<GlobalValue*>;

/// Such a function cannot be copied: a table of its labels would lead from the copy into the original.
bool has_labels_as_values(const Function& function);

/// Clang calls a constructor or destructor through an alias, which would hide its code.
void call_past_aliases(Module& module);

/// `roots`, and all that the code and the constants among them refer to.
global_set reached_from(ArrayRef<Function*> roots);

/// A module with `roots` and copies of what they reach, which can be compiled alone and linked with `module`. Variables
/// stay in `module`, where those that are internal get a name that ends with `suffix`.
std::unique_ptr<Module> extract(Module& module, ArrayRef<Function*> roots, StringRef suffix);

} // namespace falx::cpu_passes
