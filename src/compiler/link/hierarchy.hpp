// Runs a hierarchical kernel on all the threads of its work-groups.
//
// Until this step the kernel is a serial program that hands each parallel_for_work_item to a marker (see
// falx/target/hierarchy.hpp), and the optimiser has treated it as one. Afterwards every thread runs the code at
// work-group scope, on the same values and so along the same path, but only the leader writes:
//
//   before:  %tile = alloca [256 x i32]                  after:  @tile = addrspace(3) global [256 x i32]
//            store i32 0, ptr %tile                              if (leads()) store i32 0, ptr @tile
//            call @__falx_work_items(@items, %state, ...)        barrier(); items(%state, true), inlined
//            %first = load i32, ptr %tile                        barrier(); %first = load i32, ptr @tile
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PassManager.h>

namespace falx::detail::device_link::hierarchy {

inline constexpr const char* scope_function = "__falx_work_group_scope";
inline constexpr const char* items_function = "__falx_work_items";
inline constexpr const char* own_value_function = "__falx_has_own_value";

/// A kernel into which the work-items' functions have been inlined.
struct kernel_parts {
  llvm::Function& code;
  llvm::Function& barrier;
  llvm::Function& leads;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 32> group_scope{};
  llvm::SmallPtrSet<const llvm::Instruction*, 4> before_items{}; ///< the branches into the work-items' code
  /// The first blocks of the paths that never return, such as a failed assertion's. The leader takes those alone.
  llvm::SmallPtrSet<const llvm::BasicBlock*, 4> dead_ends{};
};

/// Uninitialised local memory of the kernel, as a generic pointer.
llvm::Constant* make_local_variable(llvm::Function& kernel, llvm::Type* type, llvm::Align alignment);

/// Moves to local memory those of `variables` that work-items may write. Each thread keeps its own copy of the others.
void place_variables(const kernel_parts& kernel, llvm::ArrayRef<llvm::AllocaInst*> variables,
                     llvm::FunctionAnalysisManager& analyses);

/// Leaves the effects at work-group scope to the leader, and adds the barriers that order them.
void guard_effects(const kernel_parts& kernel);

/// Runs before the optimiser, so that a file without hierarchical kernels has no markers in its way.
void prepare(llvm::Module& module);

/// Runs once the kernels are inlined and simplified.
struct pass : llvm::PassInfoMixin<pass> {
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);

  llvm::FunctionPassManager simplify;
};

} // namespace falx::detail::device_link::hierarchy
