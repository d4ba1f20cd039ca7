// The tile operations on an NVIDIA GPU.
#pragma once

#include <falx/core/config.hpp>

#include <cstdint>

namespace falx::detail::cuda {

struct tile_ops {
  FALX_DETAIL_INLINE static void copy_chunk(void* to, const void* from) {
    using chunk [[gnu::vector_size(16), gnu::may_alias]] = std::uint32_t;
    *static_cast<chunk*>(to) = *static_cast<const chunk*>(from);
  }

  /// cp.async holds no register while the bytes are on their way, so a whole tile can be in flight.
  FALX_DETAIL_INLINE static void fetch_chunk(void* to, const void* from) {
#if __CUDA_ARCH__ >= 800
    __nvvm_cp_async_cg_shared_global_16((__attribute__((address_space(3))) void*)to,
                                        (__attribute__((address_space(1))) const void*)from);
#else
    copy_chunk(to, from);
#endif
  }

  FALX_DETAIL_INLINE static void finish_fetches() {
#if __CUDA_ARCH__ >= 800
    __nvvm_cp_async_wait_all();
#endif
  }

  /// Volatile, so that the optimiser works a byte out again where it would otherwise keep it in a register.
  FALX_DETAIL_INLINE static std::uint32_t byte_of(std::uint32_t word, std::uint32_t index) {
    std::uint32_t byte = 0;
    asm volatile("prmt.b32 %0, %1, 0, %2;" : "=r"(byte) : "r"(word), "r"(index | 0x4440U));
    return byte;
  }

  /// One vote for each bit: match.any takes longer the more values differ.
  FALX_DETAIL_INLINE static std::uint32_t match_byte(std::uint32_t byte) {
    std::uint32_t peers = ~0U;
#pragma unroll
    for (unsigned bit = 0; bit < 8; ++bit) {
      std::uint32_t alike = 0;
      asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1;"
                   "  @!set not.b32 %0, %0; }"
                   : "=r"(alike)
                   : "r"(byte & (1U << bit)));
      peers &= alike;
    }
    return peers;
  }

  FALX_DETAIL_INLINE static void pause() { asm volatile("nanosleep.u32 64;"); }
};

} // namespace falx::detail::cuda
