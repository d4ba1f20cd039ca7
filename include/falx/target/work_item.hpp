// What a work-item of a grid can ask of its target.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/grid.hpp>

#if FALX_DETAIL_GPU_PASS
#include <falx/target/nvptx/work_item.hpp>
#elif FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/work_item.hpp>
#else
#include <falx/target/cpu/work_item.hpp>
#endif

namespace falx::detail {

template <class T>
concept WorkItemTarget = requires {
  { T::local_linear_id() } -> std::same_as<std::uint32_t>;
  { T::local_size() } -> std::same_as<std::uint32_t>;
  /// Of a full sub-group of the running kernel: a power of two, which the optimiser knows.
  { T::sub_group_size() } -> std::same_as<std::uint32_t>;
  /// local_linear_id() % sub_group_size()
  { T::lane() } -> std::same_as<std::uint32_t>;
  /// The same as the body was given, for code that has no item at hand.
  { T::template current_position<2>() } -> std::same_as<position<2>>;
  /// grid::local_bytes of memory for the work-group, aligned to 128 bytes.
  { T::local_memory() } -> std::same_as<std::byte*>;
  /// Uninitialised room for one value per work-group, and per pair of value type and tag type.
  { T::template static_local<int, void>() } -> std::same_as<int*>;
  /// Waits for the team and orders its memory accesses. Items that have returned are not waited for.
  T::barrier(work_group_team{});
  T::barrier(sub_group_team{});
  T::barrier(lane_team{});
  /// Orders the memory accesses of the caller as its work-group sees them.
  T::work_group_fence();
  /// Tells errors which item of a range kernel the caller runs next.
  T::note_item(std::size_t{});
};

namespace target {
#if FALX_DETAIL_GPU_PASS
using work_item = nvptx::work_item;
#elif FALX_DETAIL_SPIRV_PASS
using work_item = spirv::work_item;
#else
using work_item = cpu::work_item;
#endif
static_assert(WorkItemTarget<work_item>);
} // namespace target

} // namespace falx::detail
