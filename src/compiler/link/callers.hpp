// Walks from a function or variable up to the kernels that reach it.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

namespace falx::detail::device_link {

using function_set = llvm::SetVector<llvm::Function*>;

/// The functions that use one of `values`, and those that use one of them in turn.
function_set functions_above(llvm::ArrayRef<llvm::Constant*> values);

function_set without_recursive(function_set functions);

/// Inlines into `kernel` those of `callees` that it calls, and that those call in turn. None may be recursive.
void inline_calls(llvm::Function& kernel, const function_set& callees);

} // namespace falx::detail::device_link
