// sycl_ext_oneapi_work_group_scratch_memory: local memory whose size the launch gives, and that any function can find.
#pragma once

#include <falx/api/scratch_size.hpp>
#include <falx/target/local_alignment.hpp>
#include <falx/target/work_item.hpp>

#define SYCL_EXT_ONEAPI_WORK_GROUP_SCRATCH_MEMORY 1

namespace sycl::ext::oneapi::experimental {

/// Only in a kernel that was launched with work_group_scratch_size. The memory is aligned to 16 bytes.
FALX_DETAIL_INLINE void* get_work_group_scratch_memory() {
  return falx::detail::target::work_item::local_memory() +
         falx::detail::aligned_local_offset(falx::detail::target::scratch_offset());
}

} // namespace sycl::ext::oneapi::experimental
