// The tile operations on an NVIDIA GPU.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/lane_mask.hpp>

#include <cstdint>

namespace falx::detail::nvptx {

struct tile_ops {
  static constexpr unsigned threads_per_unit = __SYCL_CUDA_ARCH__ == 750 ? 1024 : 1536;

  FALX_DETAIL_INLINE static void copy_chunk(void* to, const void* from) {
    using chunk [[gnu::vector_size(16), gnu::may_alias]] = std::uint32_t;
    *static_cast<chunk*>(to) = *static_cast<const chunk*>(from);
  }

  /// cp.async holds no register while the bytes are on their way, so a whole tile can be in flight.
  FALX_DETAIL_INLINE static void fetch_chunk(void* to, const void* from) {
#if __SYCL_CUDA_ARCH__ >= 800
    __nvvm_cp_async_cg_shared_global_16((__attribute__((address_space(3))) void*)to,
                                        (__attribute__((address_space(1))) const void*)from);
#else
    copy_chunk(to, from);
#endif
  }

  FALX_DETAIL_INLINE static void finish_fetches() {
#if __SYCL_CUDA_ARCH__ >= 800
    __nvvm_cp_async_wait_all();
#endif
  }

  FALX_DETAIL_INLINE static void prefetch(const void* line) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"((__attribute__((address_space(1))) const void*)line));
  }

  FALX_DETAIL_INLINE static std::uint32_t byte_of(std::uint32_t word, std::uint32_t index) {
    return static_cast<std::uint32_t>(__nvvm_prmt(static_cast<int>(word), 0, static_cast<int>(index | 0x4440U)));
  }

  /// One vote for each bit: match.any takes longer the more values differ. Call it in straight code after a
  /// work-group barrier: where ptxas 13.0 cannot prove that the warp is converged, it runs out of predicate registers.
  FALX_DETAIL_INLINE static lane_mask match_byte(std::uint32_t byte) {
    std::uint32_t peers = agree(byte & 1U) & agree(byte & 2U);
#pragma unroll
    for (unsigned bit = 2; bit < 8; bit += 2)
      asm("lop3.b32 %0, %0, %1, %2, 0x80;"
          : "+r"(peers)
          : "r"(agree(byte & (1U << bit))), "r"(agree(byte & (2U << bit))));
    return lane_mask(peers);
  }

  FALX_DETAIL_INLINE static void pause() { asm volatile("nanosleep.u32 64;"); }

private:
  /// The lanes whose `bit` is zero or not as the caller's is. Inverting by a multiplication spares the busy logic unit.
  FALX_DETAIL_INLINE static std::uint32_t agree(std::uint32_t bit) {
    const std::uint32_t minus_one = __nvvm_read_ptx_sreg_lanemask_le() | __nvvm_read_ptx_sreg_lanemask_gt();
    std::uint32_t alike = 0;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1;"
                 "  @!set mad.lo.s32 %0, %0, %2, %2; }"
                 : "=r"(alike)
                 : "r"(bit), "r"(minus_one));
    return alike;
  }
};

} // namespace falx::detail::nvptx
