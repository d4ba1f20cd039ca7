// A work-item on an OpenCL device. SYCL's last dimension is OpenCL's first.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/offload/work_item.hpp>
#include <falx/target/spirv/builtins.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace falx::detail::spirv {

using offload::warp_size;

template <class T, class Tag>
[[clang::loader_uninitialized]] __attribute__((opencl_local)) offload::storage_for<T> shared;

/// Spares a kernel of one dimension the divisions that unfold a flat work-group.
inline bool __falx_private_has_rows; // NOLINT(bugprone-reserved-identifier): see offload/work_item.hpp

struct work_item : offload::work_item_on<work_item> {
  FALX_DETAIL_INLINE static std::uint32_t local_linear_id() {
    if (__falx_has_flat_groups() || !__falx_private_has_rows) return id(0);
    return (((id(2) * size(1)) + id(1)) * size(0)) + id(0);
  }
  FALX_DETAIL_INLINE static std::uint32_t local_size() { return size(0) * size(1) * size(2); }

  /// The place in the whole grid.
  FALX_DETAIL_INLINE static std::size_t grid_index(int axis) { return __spirv_BuiltInGlobalInvocationId(axis); }

  template <int Dimensions>
  FALX_DETAIL_INLINE static void enter(offload::grid_facts facts, const failure_channel& channel) {
    __falx_private_has_rows = Dimensions > 1;
    // A grid runs in one piece, and that of a range kernel is the back end's choice.
    for (int axis = 0; axis < Dimensions; ++axis) {
      facts.first_group[axis] = 0;
      facts.group_range[axis] = __spirv_BuiltInNumWorkgroups(axis);
    }
    work_item_on::enter<Dimensions>(facts, channel);
  }

  // NOLINTBEGIN(*-cstyle-cast): no named cast changes the address space
  FALX_DETAIL_INLINE static std::byte* local_memory() { return (std::byte*)__falx_local_memory_start(); }
  template <class T, class Tag> FALX_DETAIL_INLINE static T* static_local() { return (T*)(void*)&shared<T, Tag>; }
  // NOLINTEND(*-cstyle-cast)

  FALX_DETAIL_INLINE static void barrier(work_group_team) {
    __spirv_ControlBarrier(work_group_scope, work_group_scope, all_memory);
  }

  /// Only a whole warp may wait. A part of one has no need: its lanes run in step.
  FALX_DETAIL_INLINE static void barrier(Team auto team) {
    if (!std::same_as<decltype(team), lane_team> && part_size(team) == warp_size)
      __spirv_ControlBarrier(sub_group_scope, work_group_scope, all_memory);
    else
      __falx_order_lanes();
  }

  FALX_DETAIL_INLINE static void work_group_fence() { __spirv_MemoryBarrier(work_group_scope, all_memory); }

  FALX_DETAIL_INLINE static std::uint32_t warp_lane() { return local_linear_id() % warp_size; }

private:
  friend work_item_on;

  FALX_DETAIL_INLINE static std::uint32_t id(int axis) {
    return static_cast<std::uint32_t>(__spirv_BuiltInLocalInvocationId(axis));
  }
  FALX_DETAIL_INLINE static std::uint32_t size(int axis) {
    return static_cast<std::uint32_t>(__spirv_BuiltInWorkgroupSize(axis));
  }
  FALX_DETAIL_INLINE static bool is_folded() { return __falx_has_flat_groups() && __falx_private_has_rows; }

  // These keep the built-ins' own width, from which a driver sees that neighbours have consecutive ids.
  FALX_DETAIL_INLINE static std::size_t thread(int axis) {
    if (!is_folded()) return __spirv_BuiltInLocalInvocationId(axis);
    const std::uint32_t row = id(0) / __falx_group_width();
    return axis == 0   ? id(0) % __falx_group_width()
           : axis == 1 ? row % __falx_group_height()
                       : row / __falx_group_height();
  }
  FALX_DETAIL_INLINE static std::size_t threads(int axis) {
    if (!is_folded()) return __spirv_BuiltInWorkgroupSize(axis);
    return axis == 0   ? __falx_group_width()
           : axis == 1 ? __falx_group_height()
                       : size(0) / (__falx_group_width() * __falx_group_height());
  }
  FALX_DETAIL_INLINE static std::size_t block(int axis) { return __spirv_BuiltInWorkgroupId(axis); }
};

} // namespace falx::detail::spirv
