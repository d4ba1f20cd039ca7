// The stages of the device link, in their order.
#pragma once

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <string>
#include <vector>

namespace falx::detail::device_link {

/// A source file has two images. Each holds its own copy of everything that it calls in that file.
enum class image_kind { kernels, exports };

/// What becomes a falx::detail::device_image.
struct image {
  std::string ptx;
  std::string cubin;
  unsigned cubin_architecture = 0;
  bool exports = false;
  bool imports = false;
};

/// Prints the error and exits.
[[noreturn]] void fail(const llvm::Twine& message);

/// A generic pointer to a copy of `text` on the GPU.
llvm::Value* make_string(llvm::IRBuilderBase& builder, llvm::StringRef text);

/// Whether `function` is a kernel, or a function that this file exports, as `kind` says.
bool is_entry(const llvm::Function& function, image_kind kind);

/// Whether `function` is declared SYCL_EXTERNAL.
bool is_external(const llvm::Function& function);

/// Whether kernels may use `variable` though it is not constant.
bool lives_on_device(const llvm::GlobalVariable& variable);

/// Whether each work-item has a `variable` of its own.
bool is_private(const llvm::GlobalVariable& variable);

/// Supplies the C library's functions from the shim, and mathematics from libdevice.
void link_libraries(llvm::Module& module, llvm::StringRef shim, llvm::StringRef libdevice);

/// Gives a device_global the name by which libfalx finds it.
void name_device_global(llvm::GlobalVariable& variable);

/// Hides all that is not an entry, so that the optimiser may drop it, and prepares the kernels.
void prepare_symbols(llvm::Module& module, image_kind kind);

/// Inlines the users of private variables into the kernels, and puts the variables on the kernels' stacks. Users that
/// cannot be inlined (recursive, external, called through a pointer) see the global, with its initial value.
void localise_private_variables(llvm::Module& module);

/// Turns each kernel's call of __falx_launch_bounds into attributes, if its arguments are constants by now.
void apply_launch_bounds(llvm::Module& module);

std::unique_ptr<llvm::TargetMachine> make_gpu_machine(unsigned architecture);
std::unique_ptr<llvm::TargetMachine> make_host_machine();

inline constexpr const char* row_length_function = "__falx_row_length";

/// Resolves the calls of target/local_alignment.hpp. optimise() runs it once kernels are inlined and simplified.
void version_aligned_rows(llvm::Module& module);

/// Records the alignment of each access to local memory. LLVM's own inference stops at the cast to a generic pointer.
void align_local_accesses(llvm::Function& function, llvm::ScalarEvolution& evolution);

inline constexpr const char* lockstep_function = "__falx_lockstep";

/// Resolves the calls of target/lockstep.hpp. optimise() runs it last.
void run_items_in_lockstep(llvm::Module& module);

void optimise(llvm::Module& module, llvm::TargetMachine& machine, const std::vector<std::string>& plugins);

/// Makes the constant formats of printf ones that the GPU's driver understands.
void adapt_formats(llvm::Module& module);

/// Prints an error for each thing that an entry does and a GPU cannot. Returns whether there was none.
bool check(const llvm::Module& module, image_kind kind);

std::string emit(llvm::Module& module, llvm::TargetMachine& machine, llvm::CodeGenFileType type);

/// An object file, or bitcode, that defines the array __falx_images of target/nvptx/image.hpp.
std::string define_images(const image& kernels, const image& exports, bool as_bitcode);

} // namespace falx::detail::device_link
