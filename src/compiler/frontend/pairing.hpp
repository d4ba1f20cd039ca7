// Compares the host's description with a device's.
#pragma once

#include "compiler/frontend/description.hpp"

#include <falx/runtime/image.hpp>

namespace falx::detail::frontend {

/// One of the host's kernels, as a device pass has it.
struct kernel_pair {
  const kernel_description* partner = nullptr;
  std::string difference;         ///< with its remedy; empty if the passes can be made to agree
  std::vector<object_move> moves; ///< none if they lay the object out alike
  std::uint64_t object_bytes = 0; ///< on the device
};

/// In the order of `host.kernels`.
std::vector<kernel_pair> pair_kernels(const description& host, const description& device);

} // namespace falx::detail::frontend
