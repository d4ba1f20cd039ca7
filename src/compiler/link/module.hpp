// The steps on a module that are the same for every target.
#pragma once

#include "compiler/link/link.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instruction.h>

namespace falx::detail::device_link {

inline constexpr unsigned global_memory_space = 1;
inline constexpr unsigned local_memory_space = 3;

/// Marks a kernel as a version of another, which answers for its faults.
inline constexpr const char* version_attribute = "falx-version";

/// On a kernel: one array with the offset and the value of each of its description's likely words.
inline constexpr const char* likely_words_metadata = "falx.likely";

bool is_kernel(const llvm::Function& function);

/// Whether `function` is declared SYCL_EXTERNAL.
bool is_external(const llvm::Function& function);

/// Whether `function` is a kernel, or a function that this file exports, as `kind` says.
bool is_entry(const llvm::Function& function, image_kind kind);

/// Whether `function` is SYCL_EXTERNAL, and is used but not defined.
bool is_import(const llvm::Function& function);

/// Whether kernels may use `variable` though it is not constant.
bool lives_on_device(const llvm::GlobalVariable& variable);

/// Whether each work-item has a `variable` of its own.
bool is_private(const llvm::GlobalVariable& variable);

/// Puts what the front end knows into the module: the kernels' titles and bounds, and the variables' symbols.
void apply_description(llvm::Module& module, const description& described, const std::string& file_id);

/// Hides all but the entries of these kinds, and drops what they do not reach.
void keep_entries(llvm::Module& module, std::initializer_list<image_kind> kinds);

/// Inlines the users of private variables into the kernels, and puts the variables on the kernels' stacks. See
/// target/nvptx/work_item.hpp for users that cannot be inlined: recursive, external, or called through a pointer.
void localise_private_variables(llvm::Module& module);

/// Everything that `entry` refers to, directly or not, with the instruction through which it was found.
using reach = llvm::MapVector<const llvm::Constant*, const llvm::Instruction*>;
reach reachable_from(const llvm::Function& entry);

/// Fails, with an error for each thing that an entry does and the device cannot.
void check(const llvm::Module& module, image_kind kind, const target& instructions);

kernel_facts learn_facts(const llvm::Function& kernel);

} // namespace falx::detail::device_link
