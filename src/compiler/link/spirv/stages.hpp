// The steps of the device link that are SPIR-V's own, in their order.
//
// LLVM's back end for SPIR-V takes only a part of LLVM's language, and for the rest may crash or write something else.
// So each kernel becomes a module of one function, which the later steps bring into the plainest form.
#pragma once

#include "compiler/link/libraries.hpp"

#include <llvm/IR/InstIterator.h>

#include <optional>

namespace falx::detail::device_link::spirv {

inline constexpr unsigned constant_memory_space = 2;
inline constexpr unsigned generic_space = 4;

/// Inlines all that can be inlined, and simplifies. The driver does the rest of the optimising.
void flatten(llvm::Module& module);

/// Runs the function passes that `names` lists, as opt spells them.
void run_passes(llvm::Module& module, llvm::StringRef names);

/// Whether `function` is a built-in of SPIR-V, or a call that one of these steps resolves.
bool is_provided(llvm::StringRef function);

struct outcome {
  bool is_done;
  std::string text; ///< the result, or the reason for none
};

/// Runs `work` for each number below `count` in another process. After a task that fails in any way, a new one goes on.
std::vector<outcome> in_child_processes(std::size_t count, llvm::function_ref<std::string(std::size_t)> work);

/// For `work` of in_child_processes(): gives up, with the end of a sentence about the kernel.
[[noreturn]] void refuse(const llvm::Twine& reason);

/// A module of `kernel` and of what it uses.
std::unique_ptr<llvm::Module> extract(const llvm::Function& kernel);

/// Gives `kernel` the parameters that backends/opencl/launch.cpp sets, resolves the calls of target/spirv/builtins.hpp,
/// and notes in `facts` what they say. `variables` are the image's. Returns the function that takes the kernel's place.
llvm::Function& make_entry(llvm::Function& kernel, llvm::ArrayRef<std::string> variables, kernel_facts& facts);

/// Answers __falx_is_local and __falx_is_private, once the kernel has no more variables than it needs.
void resolve_space_queries(llvm::Function& kernel);

// These replace instructions with calls of built-ins, or with simpler instructions.
void lower_mathematics(llvm::Function& kernel);
void lower_printing(llvm::Function& kernel);
void lower_intrinsics(llvm::Function& kernel);
void lower_atomics(llvm::Function& kernel);

/// Leaves no structure or array as a value, but for what folds away.
void split_aggregates(llvm::Function& kernel);

/// Leaves only integers of 1, 8, 16, 32 and 64 bits.
void lower_odd_integers(llvm::Function& kernel);

/// Makes arithmetic of each extension of a truncation. The back end joins the two itself, and loses a conversion.
void join_integer_casts(llvm::Function& kernel);

/// Leaves only such pointers as the back end can find the types of.
void simplify_pointers(llvm::Function& kernel);

/// Calls the built-in `__spirv_<name>`. A pointer among `arguments` points to a `pointee`.
llvm::CallInst* call_builtin(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* pointee = nullptr);

/// A list that stays as it is while the function changes.
template <class Kind> llvm::SmallVector<Kind*> all_in(llvm::Function& function) {
  llvm::SmallVector<Kind*> found;
  for (llvm::Instruction& each : llvm::instructions(function))
    if (auto* match = llvm::dyn_cast<Kind>(&each)) found.push_back(match);
  return found;
}

inline llvm::SmallVector<llvm::CallInst*> calls_of(llvm::StringRef name, llvm::Function& caller) {
  llvm::SmallVector<llvm::CallInst*> found = all_in<llvm::CallInst>(caller);
  llvm::erase_if(found, [&](llvm::CallInst* call) { return call->getCalledOperand()->getName() != name; });
  return found;
}

inline void replace(llvm::Instruction& old, llvm::Value* value) {
  if (!old.use_empty()) old.replaceAllUsesWith(value);
  old.eraseFromParent();
}

} // namespace falx::detail::device_link::spirv
