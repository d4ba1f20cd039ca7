// The list of the program's kernels.
#pragma once

#include <falx/api/kernel_id.hpp>

namespace falx::detail {

struct kernel_traits {
  format_set formats{};
  bool takes_kernel_handler = false;
  kernel_attributes attributes{};
};

kernel_traits traits_of(const sycl::kernel_id& kernel);

/// Whether a kernel of the program asks for sub-groups of `size`.
bool uses_sub_groups_of(std::size_t size);

} // namespace falx::detail
