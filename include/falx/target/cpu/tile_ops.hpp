// The tile operations on the CPU, where they let the GPU's patterns be tested.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/cpu/lanes.hpp>
#include <falx/target/grid.hpp>

#include <cstdint>

#include <sched.h>

namespace falx::detail::cpu {

struct tile_ops {
  static constexpr unsigned threads_per_unit = max_work_group_size;

  static void copy_chunk(void* to, const void* from) { __builtin_memcpy(to, from, 16); }
  static void fetch_chunk(void* to, const void* from) { copy_chunk(to, from); }
  static void finish_fetches() {}
  static void prefetch(const void* line) { __builtin_prefetch(line); }
  static std::uint32_t byte_of(std::uint32_t word, std::uint32_t index) { return (word >> (8 * index)) & 0xFFU; }
  static lane_mask match_byte(std::uint32_t byte) { return lanes::match(sub_group_team{}, byte); }
  static void pause() { sched_yield(); }
};

} // namespace falx::detail::cpu
