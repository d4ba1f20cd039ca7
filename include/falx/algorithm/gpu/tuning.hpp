// The tunings of the GPU's patterns, by architecture.
#pragma once

#include <falx/algorithm/gpu/tile_shape.hpp>
#include <falx/runtime/device.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/launch.hpp>

#include <cstddef>
#include <iterator>

namespace falx::detail::gpu {

/// The tile of a pass of the radix sort.
struct radix_rule {
  unsigned threads;
  unsigned registers_per_thread; ///< for keys and their values
  unsigned most_items;
  unsigned groups_per_unit;
};

struct architecture_tuning {
  unsigned architecture; ///< as in `device`: the one that the row was measured on
  unsigned cache_parts;  ///< prefetches run ahead by one such part of the last-level cache
  tile_rules scan;
  tile_rules compact;
  tile_rules merge;
  tile_rules tile_sort;   ///< as many bytes to a thread as `merge`
  tile_rules short_merge; ///< for a sort too short to fill the GPU, whose time is that of one thread
  tile_rules short_tile_sort;
  unsigned units_per_sort_tile; ///< a sort is short if it has fewer large tiles than one for so many units
  tile_rules set_operation;
  std::size_t selection_samples;
  std::size_t largest_selection_by_sort;
  tile_rules copy;
  radix_rule digit_count;
  radix_rule radix_pass;
  radix_rule short_radix_pass;     ///< for short inputs, and for a GPU with too little local memory for the other
  unsigned units_per_radix_tile;   ///< an input is short if it has fewer large tiles than one for so many units
  unsigned radix_look_back;        ///< how many tiles a thread looks back over at a time
  std::size_t largest_radix_value; ///< in bytes; larger values do not move with their keys in every pass
};

/// Newest first. A GPU takes the first row that is not newer than itself, or else the last. Each row adds a kernel to
/// every call that it gives another shape.
///
/// The times are for 2^28 elements of 4 bytes on an H200, and name shapes as threads x items x groups_per_unit.
inline constexpr architecture_tuning tunings[] = {{
    .architecture = 90,
    // Scan: 0.65 ms without prefetching, 0.61 from 2 or 4 MB ahead, 0.63 from 8, and 0.79 from 16.
    .cache_parts = 16,
    // 256x43x5: 0.608 ms. 256x35x6: 0.622. 256x55x4: 0.605. 512x35x3: 0.628.
    .scan = {{.up_to_bytes = 8, .threads = 256, .bytes_per_thread = 176, .groups_per_unit = 5, .batches = 3},
             {.up_to_bytes = 32, .threads = 256, .bytes_per_thread = 216, .groups_per_unit = 4, .batches = 4},
             {.threads = 256, .bytes_per_thread = 216, .groups_per_unit = 1, .batches = 5}},
    // 256x54x4: 0.527 ms. 256x40x5: 0.541. 512x36x3: 0.526.
    .compact = {{.up_to_bytes = 32, .threads = 256, .bytes_per_thread = 216, .groups_per_unit = 4, .batches = 2},
                {.threads = 256, .bytes_per_thread = 216, .groups_per_unit = 2, .batches = 2}},
    // A whole sort, with merge and tile_sort: 256x23x6 and 512x23x3: 12.1 ms. 256x17x6 and 512x17x4: 12.5.
    // 512x17x3 and 512x17x4: 13.2. 256x15x8 and 1024x15x2: 12.4.
    .merge = {{.up_to_bytes = 4, .threads = 256, .bytes_per_thread = 92, .groups_per_unit = 6},
              {.up_to_bytes = 16, .threads = 256, .bytes_per_thread = 92, .groups_per_unit = 5},
              {.threads = 256, .bytes_per_thread = 92, .groups_per_unit = 2}},
    .tile_sort = {{.up_to_bytes = 8, .threads = 512, .bytes_per_thread = 92, .groups_per_unit = 3},
                  {.up_to_bytes = 16, .threads = 512, .bytes_per_thread = 92, .groups_per_unit = 2},
                  {.threads = 512, .bytes_per_thread = 92, .groups_per_unit = 1}},
    // A sort of 2^14 and of 2^22 on an H100: 512x11: 0.033 and 0.28 ms. 512x7: 0.032 and 0.31. 512x23: 0.042 and 0.20.
    .short_merge = {{.up_to_bytes = 4, .threads = 256, .bytes_per_thread = 44, .groups_per_unit = 6},
                    {.up_to_bytes = 16, .threads = 256, .bytes_per_thread = 92, .groups_per_unit = 5},
                    {.threads = 256, .bytes_per_thread = 92, .groups_per_unit = 2}},
    .short_tile_sort = {{.up_to_bytes = 4, .threads = 512, .bytes_per_thread = 44, .groups_per_unit = 3},
                        {.up_to_bytes = 8, .threads = 512, .bytes_per_thread = 92, .groups_per_unit = 3},
                        {.up_to_bytes = 16, .threads = 512, .bytes_per_thread = 92, .groups_per_unit = 2},
                        {.threads = 512, .bytes_per_thread = 92, .groups_per_unit = 1}},
    .units_per_sort_tile = 2,
    // An intersection: 256x27x4: 0.92 ms. 256x19x5: 1.02. 256x15x6: 1.10.
    .set_operation = {{.up_to_bytes = 4, .threads = 256, .bytes_per_thread = 108, .groups_per_unit = 4},
                      {.up_to_bytes = 16, .threads = 256, .bytes_per_thread = 76, .groups_per_unit = 5},
                      {.threads = 256, .bytes_per_thread = 76, .groups_per_unit = 2}},
    .selection_samples = 8192,
    .largest_selection_by_sort = std::size_t{1} << 22U,
    .copy = {{.threads = 256, .bytes_per_thread = 32, .groups_per_unit = 2}},
    .digit_count = {.threads = 1024, .registers_per_thread = 24, .most_items = 24, .groups_per_unit = 1},
    // A whole sort: 384x48x2: 3.6 ms. 256x48x3: 3.6. 512x32x2: 3.7. Half as many pairs: 384x24x2: 3.6. 256x24x3: 4.2.
    .radix_pass = {.threads = 384, .registers_per_thread = 48, .most_items = 48, .groups_per_unit = 2},
    .short_radix_pass = {.threads = 256, .registers_per_thread = 16, .most_items = 8, .groups_per_unit = 4},
    .units_per_radix_tile = 4,
    .radix_look_back = 8,
    .largest_radix_value = 16,
}};

/// A row as the patterns take it. Tests derive others, to run the patterns with small tiles and on the CPU.
template <std::size_t Row> struct tuning {
  static constexpr const architecture_tuning& row = tunings[Row];

  template <class Body> static kernel_launch make_launch(const device&, const grid<1>& shape, const Body& body) {
    return gpu::make_grid_launch<Body>(shape, body);
  }

  static std::size_t prefetch_bytes(const device& where) { return where.cache_bytes / row.cache_parts; }

  static constexpr tile_shape scan(std::size_t bytes) { return shape_for(row.scan, bytes, run_length::odd); }
  static constexpr tile_shape compact(std::size_t bytes) { return shape_for(row.compact, bytes); }
  static constexpr tile_shape merge(std::size_t bytes) { return shape_for(row.merge, bytes, run_length::odd); }
  static constexpr tile_shape tile_sort(std::size_t bytes) { return shape_for(row.tile_sort, bytes, run_length::odd); }
  static constexpr tile_shape short_merge(std::size_t bytes) {
    return shape_for(row.short_merge, bytes, run_length::odd);
  }
  static constexpr tile_shape short_tile_sort(std::size_t bytes) {
    return shape_for(row.short_tile_sort, bytes, run_length::odd);
  }
  static std::size_t fewest_large_sort_tiles(const device& where) {
    return where.compute_units / row.units_per_sort_tile;
  }
  static constexpr tile_shape set_operation(std::size_t bytes) {
    return shape_for(row.set_operation, bytes, run_length::odd);
  }
  static constexpr std::size_t selection_samples = row.selection_samples;
  static constexpr std::size_t largest_selection_by_sort = row.largest_selection_by_sort;
  static constexpr tile_shape copy(std::size_t bytes) { return shape_for(row.copy, bytes); }

  static constexpr tile_shape digit_count(std::size_t bytes) {
    tile_shape shape = radix_shape(row.digit_count, ceil_div(bytes, 4));
    shape.batch = shape.items;
    return shape;
  }

  /// A key and its value take `registers` registers.
  static constexpr tile_shape radix_pass(std::size_t registers) { return radix_shape(row.radix_pass, registers); }
  static constexpr tile_shape short_radix_pass(std::size_t registers) {
    return radix_shape(row.short_radix_pass, registers);
  }
  static std::size_t fewest_large_radix_tiles(const device& where) {
    return where.compute_units / row.units_per_radix_tile;
  }
  static constexpr std::size_t largest_radix_value = row.largest_radix_value;

private:
  static constexpr tile_shape radix_shape(const radix_rule& rule, std::size_t registers) {
    return {rule.threads, fitting(registers, rule.registers_per_thread, rule.most_items), rule.groups_per_unit,
            row.radix_look_back};
  }
};

/// `run(tuning<Row>{})` for the row of `where`.
template <std::size_t Row = 0, class Run> auto with_tuning([[maybe_unused]] const device& where, const Run& run) {
  if constexpr (Row + 1 < std::size(tunings)) {
    if (where.architecture < tunings[Row].architecture) return gpu::with_tuning<Row + 1>(where, run);
  }
  return run(tuning<Row>{});
}

} // namespace falx::detail::gpu
