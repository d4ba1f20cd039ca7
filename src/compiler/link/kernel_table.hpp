// Joins what the descriptions and the code say of each kernel.
#pragma once

#include "compiler/frontend/pairing.hpp"
#include "compiler/link/products.hpp"

namespace falx::detail::device_link {

struct table_row {
  frontend::kernel_pair pair;
  kernel_facts facts; ///< its refusal includes the pair's difference
};

/// In the order of `host.kernels`.
std::vector<table_row> make_kernel_table(const description& host, const device_part& device);

} // namespace falx::detail::device_link
