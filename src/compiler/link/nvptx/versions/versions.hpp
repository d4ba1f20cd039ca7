// Faster versions of a kernel, for launches that meet conditions which the runtime can check: see kernel_version.
#pragma once

#include "compiler/link/nvptx/stages.hpp"

#include <falx/runtime/kernel.hpp>

namespace falx::detail::device_link {

inline constexpr const char* versions_function = "__falx_allow_versions";

/// The places in nvptx::kernel_object of what describes the grid. Axis 0 is x, and SYCL's last dimension.
struct grid_places {
  static constexpr std::uint64_t word = sizeof(std::size_t);
  std::uint64_t dimensions;

  static std::uint64_t first_group(unsigned axis) { return offsetof(gpu_header, first_group) + (axis * word); }
  std::uint64_t groups(unsigned axis) const { return sizeof(gpu_header) + ((dimensions - 1 - axis) * word); }
  std::uint64_t offset(unsigned axis) const { return groups(axis) + (dimensions * word); }
};

/// Of a version.
grid_places places_in(const llvm::Function& kernel);

/// Copies each kernel that allows it, once it is inlined and simplified, and tells the copy what most launches fulfil.
/// The copies want to be simplified again.
std::vector<version_facts> add_fitted_versions(llvm::Module& module);

void require_word(version_facts& version, std::uint64_t place, std::uint64_t least, std::uint64_t most);

/// Assumes that the sizes in the parameter, and the grid, fit in 31 bits, if that saves arithmetic.
void assume_narrow_indices(llvm::Function& kernel, version_facts& version);

/// Assumes that the pointers in the parameter are the starts of different allocations, if that frees loads.
void assume_distinct_pointers(llvm::Function& kernel, version_facts& version);

/// The instructions that can run after one for which `writes` holds.
llvm::DenseSet<const llvm::Instruction*> after_writes(const llvm::Function& kernel,
                                                      llvm::function_ref<bool(const llvm::Instruction&)> writes);

/// Puts before each short one of `versions` another, in which a work-group of the hardware runs several of the
/// program's. This follows the optimiser, which would undo it.
void add_merged_versions(llvm::Module& module, std::vector<version_facts>& versions);

/// Puts before each one of `versions` that loops over global memory another, with all the registers that ptxas wants.
void add_roomy_versions(llvm::Module& module, std::vector<version_facts>& versions);

/// Moves the versions among `kernels` into the lists of their originals.
void list_versions(llvm::ArrayRef<version_facts> versions, std::vector<kernel_facts>& kernels);

} // namespace falx::detail::device_link
