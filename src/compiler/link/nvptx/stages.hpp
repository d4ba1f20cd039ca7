// The steps of the device link that are NVIDIA's own, in their order.
#pragma once

#include "compiler/link/diagnostics.hpp"
#include "compiler/link/libraries.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::detail::device_link {

/// Tells LLVM what the calls of libdevice do.
void expose_mathematics(llvm::Module& module);

/// Sends every spelling of a mathematical function to libdevice, and links that. Returns whether it was needed.
bool link_mathematics(llvm::Module& module, llvm::StringRef libdevice);

/// Asks for more unrolling than LLVM would choose, where a GPU gains by it. Until the last chance, inlining may yet
/// make a loop's bounds constant.
void choose_unrolling(llvm::Loop& loop, llvm::ScalarEvolution& evolution, bool is_last_chance);

/// Runs LLVM's optimiser, with the steps from here to adapt_formats() at their places. Returns the versions of kernels
/// that it has added to the module, the fastest first.
std::vector<version_facts> run_pipeline(llvm::Module& module, llvm::TargetMachine& machine, const toolchain& tools);

/// Where in its kernel's parameter `value` is loaded from, if it is such a load, and the place a constant.
std::optional<std::uint64_t> place_in_parameter(const llvm::Value& value);
llvm::LoadInst* load_parameter(llvm::IRBuilderBase& builder, llvm::Type* type, std::uint64_t place);
bool is_written(const llvm::Argument& parameter);

inline constexpr const char* bounds_function = "__falx_launch_bounds";

/// Turns each kernel's call of __falx_launch_bounds into attributes, if its arguments are constants by now.
void apply_launch_bounds(llvm::Module& module);

/// Gives a kernel that has no launch bounds by now those of its SYCL attributes.
void apply_stated_bounds(llvm::Function& kernel);

/// Makes loads and stores of each copy of a small object. The back end's own would have 8 bytes at most, and no step
/// before it could move them.
void expand_small_copies(llvm::Module& module);

/// Whether `function` has arithmetic in half or bfloat16, of which one instruction can do two.
bool computes_in_16_bits(const llvm::Function& function);

inline constexpr const char* row_length_function = "__falx_row_length";

/// Resolves the calls of target/local_alignment.hpp, once kernels are inlined and simplified.
void version_aligned_rows(llvm::Module& module);

/// Records the alignment of each access to local memory. LLVM's own inference stops at the cast to a generic pointer.
void align_local_accesses(llvm::Function& function, llvm::ScalarEvolution& evolution);

inline constexpr const char* interleave_function = "__falx_interleave";
inline constexpr const char* interleaves_function = "__falx_interleaves";

/// Resolves the calls of target/lockstep.hpp, after the optimiser.
void interleave_rounds(llvm::Module& module);

/// Lets a kernel read its parameter where the launch put it, even if its address is taken; unless it writes there.
void keep_parameter_in_place(llvm::Function& kernel);

/// Makes the constant formats of printf ones that the GPU's driver understands.
void adapt_formats(llvm::Module& module);

/// Makes each kernel of `code` begin by waiting for the one before it, so that its launch need not.
std::string with_waits_for_predecessors(llvm::StringRef code);

/// Moves the local variables of kernels that have more than PTX may declare to memory that the launch provides.
void move_large_local_variables(llvm::Module& module, std::vector<kernel_facts>& kernels);

} // namespace falx::detail::device_link
