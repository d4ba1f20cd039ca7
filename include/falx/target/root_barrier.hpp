// The barrier of all work-items of a kernel whose work-groups run at once.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/failure.hpp>
#include <falx/target/work_item.hpp>

#if FALX_DETAIL_GPU_PASS
#include <falx/target/nvptx/root_barrier.hpp>
#endif

#include <cstddef>
#include <cstdint>

namespace falx::detail::target {

/// On other devices than NVIDIA's such a kernel has one work-group.
FALX_DETAIL_INLINE void root_barrier([[maybe_unused]] std::size_t group, std::size_t groups) {
  work_item::barrier(work_group_team{});
#if FALX_DETAIL_GPU_PASS
  if (groups == 1) return;
  if (work_item::local_linear_id() == 0) nvptx::meet_other_groups(static_cast<std::uint32_t>(groups), group == 0);
  work_item::barrier(work_group_team{});
#else
  if (groups != 1) failure::fail("a root_group's barrier needs a launch with use_root_sync", nullptr, 0);
#endif
}

} // namespace falx::detail::target
