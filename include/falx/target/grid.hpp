// The shape of a launch in work-groups, and a work-item's place in it. The same for every target.
#pragma once

#include <falx/core/id.hpp>
#include <falx/core/range.hpp>
#include <falx/runtime/kernel.hpp>
#include <falx/target/lane_mask.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace falx::detail {

template <int Dimensions> struct grid {
  sycl::range<Dimensions> groups;
  sycl::range<Dimensions> local;
  sycl::id<Dimensions> offset{}; ///< added to global ids
  std::size_t local_bytes = 0;   ///< what work_item::local_memory() points to
  scratch_size scratch{};
};

template <int Dimensions> struct position {
  sycl::id<Dimensions> group;
  sycl::id<Dimensions> local;
  sycl::range<Dimensions> group_range;
  sycl::range<Dimensions> local_range;
  sycl::id<Dimensions> offset;
};

/// What each work-item of a grid runs. It is copied to the device byte by byte.
/// For the GPU it may set `static constexpr unsigned max_threads` and `min_groups_per_unit`, as __launch_bounds__ does.
template <class Body, int Dimensions>
concept GridBody = std::invocable<const Body&, const position<Dimensions>&, scratch_memory>;

/// What the CPU's threads run for tasks [begin, end). It may have `finish(scratch_memory) const`: see cpu_work.
template <class Body>
concept LoopBody = std::invocable<const Body&, std::size_t, std::size_t, scratch_memory>;

/// All items of the caller's work-group.
struct work_group_team {};

/// All items of the caller's sub-group: 32 consecutive local linear ids, or fewer at the end of the work-group.
struct sub_group_team {};

/// The items of the caller's sub-group whose lanes are in `mask`. The caller is one of them.
struct lane_team {
  lane_mask mask;
};

template <class T>
concept Team = std::same_as<T, work_group_team> || std::same_as<T, sub_group_team> || std::same_as<T, lane_team>;

} // namespace falx::detail
