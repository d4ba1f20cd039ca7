// The list of the program's kernels.
#pragma once

#include <falx/api/kernel_id.hpp>

namespace falx::detail {

struct kernel_traits {
  bool is_defined = false;
  bool has_gpu_code = false;
  bool takes_kernel_handler = false;
  kernel_attributes attributes{};
};

kernel_traits traits_of(const sycl::kernel_id& kernel);

} // namespace falx::detail
