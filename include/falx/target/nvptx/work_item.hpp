// A work-item on an NVIDIA GPU. SYCL's last dimension is CUDA's x.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/offload/work_item.hpp>

#include <cstddef>
#include <cstdint>

// NOLINTNEXTLINE(bugprone-reserved-identifier): a symbol of the implementation, beside the user's own
extern "C" [[gnu::aligned(128)]] __attribute__((address_space(3))) std::byte __falx_local_memory[];

namespace falx::detail::nvptx {

using offload::storage_for;
using offload::warp_size;

template <class T, class Tag> [[clang::loader_uninitialized]] __attribute__((address_space(3))) storage_for<T> shared;

struct work_item : offload::work_item_on<work_item> {
  FALX_DETAIL_INLINE static std::uint32_t local_linear_id() {
    return (thread(2) * threads(1) + thread(1)) * threads(0) + thread(0);
  }
  FALX_DETAIL_INLINE static std::uint32_t local_size() { return threads(0) * threads(1) * threads(2); }

  /// The threads of `team`, or the whole warp if that has come here together, for a lone instruction that does not look
  /// at the other parts. With masks of their own, the parts would take turns at it.
  FALX_DETAIL_INLINE static std::uint32_t threads_with_siblings(Team auto team) {
    return part_size(team) != warp_size && __nvvm_activemask() == ~0U ? ~0U : threads_of(team);
  }

  FALX_DETAIL_INLINE static std::byte* local_memory() { return generic<std::byte>(__falx_local_memory); }
  template <class T, class Tag> FALX_DETAIL_INLINE static T* static_local() { return generic<T>(&shared<T, Tag>); }

  FALX_DETAIL_INLINE static void barrier(work_group_team) { __syncthreads(); }
  FALX_DETAIL_INLINE static void barrier(Team auto team) { __nvvm_bar_warp_sync(threads_of(team)); }
  FALX_DETAIL_INLINE static void work_group_fence() { __nvvm_membar_cta(); }

private:
  friend work_item_on;

  FALX_DETAIL_INLINE static std::uint32_t warp_lane() { return __nvvm_read_ptx_sreg_laneid(); }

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
};

} // namespace falx::detail::nvptx
