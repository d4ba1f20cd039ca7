// A work-item on an NVIDIA GPU. SYCL's last dimension is CUDA's x.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/grid.hpp>

#include <cstddef>
#include <cstdint>

// NOLINTNEXTLINE(bugprone-reserved-identifier): a symbol of the implementation, beside the user's own
extern "C" [[gnu::aligned(128)]] __attribute__((address_space(3))) std::byte __falx_local_memory[];

namespace falx::detail::nvptx {

inline constexpr std::uint32_t warp_size = 32;

template <class T> struct alignas(T) storage_for {
  std::byte bytes[sizeof(T)];
};

template <class T, class Tag> [[clang::loader_uninitialized]] __attribute__((address_space(3))) storage_for<T> shared;

/// What the special registers cannot tell a work-item.
struct grid_facts {
  std::size_t first_group[3];
  std::size_t group_range[3];
  std::size_t offset[3];
};

// falx++ gives each thread its own copy of a variable with such a name. It lives in registers, and costs nothing in a
// kernel that does not read it. Where a reader cannot be inlined, one that is `uniform` in a work-group goes to local
// memory, and the reader of any other sees its first value. One that only ever gets its first value is a constant.
inline grid_facts __falx_private_uniform_grid;
inline failure_channel __falx_private_uniform_channel;
inline std::uint32_t __falx_private_uniform_sub_group_size = sub_group_size;
inline std::size_t __falx_private_range_item = item_name::none;

struct work_item {
  FALX_DETAIL_INLINE static std::uint32_t local_linear_id() {
    return (thread(2) * threads(1) + thread(1)) * threads(0) + thread(0);
  }
  FALX_DETAIL_INLINE static std::uint32_t local_size() { return threads(0) * threads(1) * threads(2); }
  FALX_DETAIL_INLINE static std::uint32_t sub_group_size() { return __falx_private_uniform_sub_group_size; }
  FALX_DETAIL_INLINE static std::uint32_t lane() { return __nvvm_read_ptx_sreg_laneid() & (sub_group_size() - 1); }

  /// A kernel does this once. One that asks for more than a warp is never launched.
  template <unsigned Size> FALX_DETAIL_INLINE static void use_sub_groups_of() {
    __falx_private_uniform_sub_group_size = Size < warp_size ? Size : warp_size;
  }

  /// The size of the aligned part of a warp in which the lanes of `team` count.
  FALX_DETAIL_INLINE static std::uint32_t part_size(Team auto team) {
    return std::same_as<decltype(team), warp_team> ? warp_size : sub_group_size();
  }
  FALX_DETAIL_INLINE static std::uint32_t part_start(Team auto team) {
    return part_size(team) == warp_size ? 0 : __nvvm_read_ptx_sreg_laneid() & (warp_size - part_size(team));
  }

  /// The threads of the warp that `team` has.
  FALX_DETAIL_INLINE static std::uint32_t threads_of(Team auto team) {
    lane_mask lanes = lane_mask::run(0, part_size(team));
    if constexpr (std::same_as<decltype(team), lane_team>) lanes = lanes & team.mask;
    return lanes.bits() << part_start(team);
  }

  /// Calls `instruction(mask)`, which waits for `team`. The parts of a warp would take turns at it if each named its
  /// own threads, so where all have come together they name the whole warp.
  FALX_DETAIL_INLINE static auto as_one_warp(Team auto team, auto instruction) {
    if (part_size(team) != warp_size && __nvvm_activemask() == ~0U) return instruction(~0U);
    return instruction(threads_of(team));
  }

  /// The first thing that a kernel does.
  FALX_DETAIL_INLINE static void enter(const grid_facts& facts, const failure_channel& channel) {
    __falx_private_uniform_grid = facts;
    __falx_private_uniform_channel = channel;
    __falx_private_range_item = item_name::none;
  }

  /// Makes current_position() report `here`, a place in another grid with the same local range.
  template <int Dimensions> FALX_DETAIL_INLINE static void stand_in_for(const position<Dimensions>& here) {
    grid_facts& facts = __falx_private_uniform_grid;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int d = Dimensions - 1 - axis;
      facts.first_group[axis] = here.group[d] - block(axis);
      facts.group_range[axis] = here.group_range[d];
      facts.offset[axis] = here.offset[d];
    }
  }

  template <int Dimensions> FALX_DETAIL_INLINE static position<Dimensions> current_position() {
    return locate<Dimensions>(__falx_private_uniform_grid);
  }

  FALX_DETAIL_INLINE static void note_item(std::size_t linear) { __falx_private_range_item = linear; }
  FALX_DETAIL_INLINE static failure_channel channel() { return __falx_private_uniform_channel; }

  FALX_DETAIL_INLINE static item_name name() {
    item_name who{__falx_private_range_item, local_linear_id()};
    for (int axis = 0; axis < 3; ++axis) {
      who.group[axis] = __falx_private_uniform_grid.first_group[axis] + block(axis);
      who.group_range[axis] = __falx_private_uniform_grid.group_range[axis];
      who.local_range[axis] = threads(axis);
      who.offset[axis] = __falx_private_uniform_grid.offset[axis];
    }
    return who;
  }

  FALX_DETAIL_INLINE static std::byte* local_memory() { return generic<std::byte>(__falx_local_memory); }
  template <class T, class Tag> FALX_DETAIL_INLINE static T* static_local() { return generic<T>(&shared<T, Tag>); }

  FALX_DETAIL_INLINE static void barrier(work_group_team) { __syncthreads(); }
  FALX_DETAIL_INLINE static void barrier(Team auto team) {
    as_one_warp(team, [](std::uint32_t mask) __attribute__((always_inline)) { __nvvm_bar_warp_sync(mask); });
  }
  FALX_DETAIL_INLINE static void work_group_fence() { __nvvm_membar_cta(); }

private:
  template <class T> FALX_DETAIL_INLINE static T* generic(__attribute__((address_space(3))) void* local) {
    return (T*)local; // NOLINT(*-cstyle-cast): no named cast changes the address space
  }

  FALX_DETAIL_INLINE static std::uint32_t thread(int axis) {
    return axis == 0 ? __nvvm_read_ptx_sreg_tid_x()
                     : (axis == 1 ? __nvvm_read_ptx_sreg_tid_y() : __nvvm_read_ptx_sreg_tid_z());
  }
  FALX_DETAIL_INLINE static std::uint32_t threads(int axis) {
    return axis == 0 ? __nvvm_read_ptx_sreg_ntid_x()
                     : (axis == 1 ? __nvvm_read_ptx_sreg_ntid_y() : __nvvm_read_ptx_sreg_ntid_z());
  }
  FALX_DETAIL_INLINE static std::uint32_t block(int axis) {
    return axis == 0 ? __nvvm_read_ptx_sreg_ctaid_x()
                     : (axis == 1 ? __nvvm_read_ptx_sreg_ctaid_y() : __nvvm_read_ptx_sreg_ctaid_z());
  }

  template <int Dimensions> FALX_DETAIL_INLINE static position<Dimensions> locate(const grid_facts& facts) {
    position<Dimensions> here;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int d = Dimensions - 1 - axis;
      here.group[d] = facts.first_group[axis] + block(axis);
      here.local[d] = thread(axis);
      here.group_range[d] = facts.group_range[axis];
      here.local_range[d] = threads(axis);
      here.offset[d] = facts.offset[axis];
    }
    return here;
  }
};

} // namespace falx::detail::nvptx
