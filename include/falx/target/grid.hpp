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
/// For the GPU it may set `static constexpr unsigned max_threads` and `min_groups_per_unit`, as __launch_bounds__ does,
/// and `bool has_versions`, to be compiled a second and third time for the launches that allow faster code.
template <class Body, int Dimensions>
concept GridBody = std::invocable<const Body&, const position<Dimensions>&, scratch_memory>;

/// A grid body that wants other sub-groups than the usual sets `static constexpr unsigned sub_group_items`.
template <class Body> inline constexpr unsigned sub_group_size_of_body = sub_group_size;
template <class Body>
  requires requires { Body::sub_group_items; }
inline constexpr unsigned sub_group_size_of_body<Body> = Body::sub_group_items;

/// What the CPU's threads run for tasks [begin, end). It may have `finish(scratch_memory) const`: see cpu_work.
template <class Body>
concept LoopBody = std::invocable<const Body&, std::size_t, std::size_t, scratch_memory>;

/// All items of the caller's work-group.
struct work_group_team {};

/// All items of the caller's sub-group. They have consecutive local linear ids, and the last one may be partial.
struct sub_group_team {};

/// The sub-group that the caller would be in if its kernel had the usual size. A work-group's collectives are made of
/// these, so a target whose lanes run side by side, and that offers other sizes, must tell the two teams apart.
struct warp_team : sub_group_team {};

/// The items of the caller's sub-group whose lanes are in `mask`. The caller is one of them.
struct lane_team {
  lane_mask mask;
};

template <class T>
concept Team = std::same_as<T, work_group_team> || std::derived_from<T, sub_group_team> || std::same_as<T, lane_team>;

} // namespace falx::detail
