// The shapes of the GPU's tiles, by the size of an element in bytes.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/id.hpp>
#include <falx/runtime/device.hpp>
#include <falx/target/cuda/launch.hpp>
#include <falx/target/grid.hpp>

#include <cstddef>

namespace falx::detail::cuda {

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

/// `threads`, or fewer if their elements would not fit in the 48 KB of local memory that every GPU has.
constexpr unsigned threads_for(std::size_t bytes, unsigned items, unsigned threads) {
  while (threads > sub_group_size && bytes * items * threads > 48 * 1024) threads /= 2;
  return threads;
}

/// The patterns take this as a parameter, so that tests can run them with small tiles and on the CPU.
struct gpu_tuning {
  template <class Body> static kernel_launch make_launch(const device&, const grid<1>& shape, const Body& body) {
    return cuda::make_grid_launch<Body>(shape, body);
  }

  static std::size_t prefetch_bytes(const device& where) { return where.cache_bytes / 16; }

  static constexpr tile_shape scan(std::size_t bytes) {
    const unsigned items = odd(fitting(bytes, 176, 43));
    return {threads_for(bytes, items, 256), items, bytes <= 16 ? 4U : 2U, fitting(bytes, 64, 15)};
  }

  static constexpr tile_shape compact(std::size_t bytes) {
    const unsigned items = fitting(bytes, 160, 40);
    return {threads_for(bytes, items, 256), items, bytes <= 16 ? 4U : 2U, fitting(bytes, 64, 10)};
  }

  static constexpr tile_shape merge(std::size_t bytes) {
    const unsigned items = odd(fitting(bytes, 88, 17));
    return {threads_for(bytes, items, 256), items, bytes <= 16 ? 4U : 2U, items};
  }

  static constexpr tile_shape tile_sort(std::size_t bytes) {
    const unsigned items = merge(bytes).items;
    return {threads_for(bytes, items, 512), items, bytes <= 16 ? 2U : 1U, items};
  }

  static constexpr tile_shape digit_count(std::size_t bytes) {
    const unsigned items = fitting(bytes, 96, 24);
    return {1024, items, 1, items};
  }

  /// A key and its value take `registers` registers.
  static constexpr tile_shape radix_pass(std::size_t registers) { return {384, fitting(registers, 48, 48), 2, 8}; }
  static constexpr tile_shape short_radix_pass(std::size_t registers) { return {256, fitting(registers, 16, 8), 4, 8}; }
  static std::size_t fewest_large_radix_tiles(const device& where) { return where.compute_units / 4; }
  static constexpr std::size_t largest_radix_value = 16;

  static constexpr tile_shape copy(std::size_t bytes) {
    const unsigned items = fitting(bytes, 32, 8);
    return {256, items, 2, items};
  }
};

} // namespace falx::detail::cuda
