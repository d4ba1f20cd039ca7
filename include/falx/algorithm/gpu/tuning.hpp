// The shapes of the GPU's tiles, by the size of an element in bytes.
// The times are for 2^28 elements of 4 bytes on an H200, and name shapes as threads x items x groups_per_unit.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/id.hpp>
#include <falx/runtime/device.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/nvptx/launch.hpp>

#include <cstddef>

namespace falx::detail::gpu {

struct tile_shape {
  unsigned threads;         ///< whole warps; for the merges a power of two
  unsigned items;           ///< for each thread
  unsigned groups_per_unit; ///< limits the registers of a thread
  unsigned batch;           ///< the loads that a thread has in flight

  [[nodiscard]] constexpr unsigned warps() const { return threads / sub_group_size; }
  [[nodiscard]] constexpr unsigned slice() const { return items * sub_group_size; }
  [[nodiscard]] constexpr unsigned size() const { return items * threads; }
  [[nodiscard]] constexpr std::size_t tiles(std::size_t count) const { return ceil_div(count, size()); }
};

/// How many elements of `bytes` fit in `room`, but at least 1 and at most `most`.
constexpr unsigned fitting(std::size_t bytes, std::size_t room, unsigned most) {
  return bytes >= room ? 1 : (room / bytes < most ? static_cast<unsigned>(room / bytes) : most);
}

/// Lanes whose runs have an odd length never meet in a bank of local memory.
constexpr unsigned odd(unsigned items) { return (items - 1) | 1U; }

/// `threads`, or fewer if their elements would not fit in the 64 KB of local memory that every GPU has.
constexpr unsigned threads_for(std::size_t bytes, unsigned items, unsigned threads) {
  while (threads > sub_group_size && bytes * items * threads > 60 * 1024) threads /= 2;
  return threads;
}

/// The patterns take this as a parameter, so that tests can run them with small tiles and on the CPU.
struct gpu_tuning {
  template <class Body> static kernel_launch make_launch(const device&, const grid<1>& shape, const Body& body) {
    return gpu::make_grid_launch<Body>(shape, body);
  }

  /// Scan: 0.65 ms without prefetching, 0.61 from 2 or 4 MB ahead, 0.63 from 8, and 0.79 from 16.
  static std::size_t prefetch_bytes(const device& where) { return where.cache_bytes / 16; }

  /// 256x43x5: 0.608 ms. 256x35x6: 0.622. 256x55x4: 0.605. 512x35x3: 0.628.
  static constexpr tile_shape scan(std::size_t bytes) {
    const unsigned items = odd(fitting(bytes, bytes <= 8 ? 176 : 216, 43));
    return {threads_for(bytes, items, 256), items, bytes <= 8 ? 5U : (bytes <= 32 ? 4U : 1U), fitting(bytes, 64, 15)};
  }

  /// 256x54x4: 0.527 ms. 256x40x5: 0.541. 512x36x3: 0.526.
  static constexpr tile_shape compact(std::size_t bytes) {
    const unsigned items = fitting(bytes, 216, 54);
    return {threads_for(bytes, items, 256), items, bytes <= 32 ? 4U : 2U, fitting(bytes, 112, 27)};
  }

  /// A whole sort, with merge and tile_sort: 256x23x6 and 512x23x3: 12.1 ms. 256x17x6 and 512x17x4: 12.5.
  /// 512x17x3 and 512x17x4: 13.2. 256x15x8 and 1024x15x2: 12.4.
  static constexpr tile_shape merge(std::size_t bytes) {
    const unsigned items = odd(fitting(bytes, 92, 23));
    return {threads_for(bytes, items, 256), items, bytes <= 4 ? 6U : (bytes <= 16 ? 5U : 2U), items};
  }

  static constexpr tile_shape tile_sort(std::size_t bytes) {
    const unsigned items = merge(bytes).items;
    return {threads_for(bytes, items, 512), items, bytes <= 8 ? 3U : (bytes <= 16 ? 2U : 1U), items};
  }

  static constexpr tile_shape digit_count(std::size_t bytes) {
    const unsigned items = fitting(bytes, 96, 24);
    return {1024, items, 1, items};
  }

  /// A key and its value take `registers` registers. A whole sort: 384x48x2: 3.6 ms. 256x48x3: 3.6. 512x32x2: 3.7.
  /// Half as many pairs: 384x24x2: 3.6 ms. 256x24x3: 4.2.
  static constexpr tile_shape radix_pass(std::size_t registers) { return {384, fitting(registers, 48, 48), 2, 8}; }

  /// For short inputs, and for a GPU with too little local memory for the other.
  static constexpr tile_shape short_radix_pass(std::size_t registers) { return {256, fitting(registers, 16, 8), 4, 8}; }
  static std::size_t fewest_large_radix_tiles(const device& where) { return where.compute_units / 4; }
  static constexpr std::size_t largest_radix_value = 16;

  static constexpr tile_shape copy(std::size_t bytes) {
    const unsigned items = fitting(bytes, 32, 8);
    return {256, items, 2, items};
  }
};

} // namespace falx::detail::gpu
