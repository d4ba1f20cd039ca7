// The tile operations on an OpenCL device.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/spirv/lanes.hpp>

#include <cstdint>

namespace falx::detail::spirv {

struct tile_ops {
  static constexpr unsigned threads_per_unit = max_work_group_size;

  FALX_DETAIL_INLINE static void copy_chunk(void* to, const void* from) {
    using word [[gnu::may_alias]] = std::uint64_t;
    static_cast<word*>(to)[0] = static_cast<const word*>(from)[0];
    static_cast<word*>(to)[1] = static_cast<const word*>(from)[1];
  }
  FALX_DETAIL_INLINE static void fetch_chunk(void* to, const void* from) { copy_chunk(to, from); }
  static void finish_fetches() {}
  static void prefetch(const void*) {}
  static std::uint32_t byte_of(std::uint32_t word, std::uint32_t index) { return (word >> (8 * index)) & 0xFFU; }

  FALX_DETAIL_INLINE static lane_mask match_byte(std::uint32_t byte) {
    lane_mask peers = lane_mask::all();
    for (unsigned bit = 0; bit < 8; ++bit) {
      const bool is_set = ((byte >> bit) & 1U) != 0;
      const lane_mask with_bit = lanes::ballot(sub_group_team{}, is_set);
      peers = peers & (is_set ? with_bit : ~with_bit);
    }
    return peers;
  }

  static void pause() {}
};

} // namespace falx::detail::spirv
