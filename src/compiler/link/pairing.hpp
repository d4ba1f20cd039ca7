// Compares the host's description with a device's.
#pragma once

#include "compiler/link/products.hpp"

#include <falx/runtime/image.hpp>

namespace falx::detail::device_link {

/// One of the host's kernels, as a device has it.
struct paired_kernel {
  kernel_facts facts; ///< with a refusal if the passes cannot be made to agree
  std::vector<object_move> moves;
  std::uint64_t object_bytes = 0;
};

/// In the order of `host.kernels`.
std::vector<paired_kernel> pair_kernels(const description& host, const device_part& device);

} // namespace falx::detail::device_link
