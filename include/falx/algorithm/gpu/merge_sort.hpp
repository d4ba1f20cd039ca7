// The merge_sort pattern: each work-group sorts a tile in local memory, and rounds of merges double the runs.
#pragma once

#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/copy.hpp>
#include <falx/algorithm/gpu/merge.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>

#include <bit>
#include <cstddef>
#include <utility>

namespace falx::detail::gpu {

template <class T, tile_shape Shape, class In, class Less> struct tile_sort_body : tiled_body<Shape> {
  struct storage {
    cell<T> items[Shape.size()];
  };

  std::size_t count;
  In in;
  T* out;
  Less less;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    auto& local = local_storage<storage>();
    const thread_place me(here);
    const std::size_t first = here.group[0] * Shape.size();
    const unsigned size = count_within(first, Shape.size(), count);
    const unsigned start = me.warp * Shape.slice();
    const unsigned slice_size = count_within(start, Shape.slice(), size);
    gpu::load_slice<Shape>(me.lane, in, first + start, slice_size, local.items + start);

    const unsigned mine = me.thread * Shape.items;
    const unsigned length = count_within(mine, Shape.items, size);
    if (length == Shape.items)
      sort_whole_run(local.items + mine);
    else
      sort_short_run(local.items + mine, length);

    FALX_DETAIL_GPU_ROLLED
    for (unsigned width = 1; width * Shape.items < size; width *= 2) {
      // Each `width` threads hold a sorted run.
      const unsigned origin = (me.thread & ~(2 * width - 1)) * Shape.items;
      cell<T> run[Shape.items];
      sync_threads(2 * width);
      if (length > 0)
        gpu::merge_run(less, local.items + origin, count_within(origin, width * Shape.items, size),
                       count_within(origin, 2 * width * Shape.items, size), mine - origin, run);
      sync_threads(2 * width);
      if (length > 0) gpu::put_run(run, local.items + mine);
    }
    gpu::store_slice<Shape>(me.lane, out, first + start, slice_size, local.items + start);
  }

  FALX_DETAIL_INLINE static void sync_threads(unsigned neighbours) {
    if (neighbours <= sub_group_size)
      sync_warp();
    else
      sync_group();
  }

  /// An odd-even transposition sort in registers. It swaps only neighbours, and so is stable.
  FALX_DETAIL_INLINE void sort_whole_run(cell<T>* items) const {
    cell<T> run[Shape.items];
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned i = 0; i < Shape.items; ++i) run[i] = items[i];
    FALX_DETAIL_GPU_ROLLED
    for (unsigned round = 0; round < Shape.items; round += 2) {
      order_neighbours<0>(run);
      order_neighbours<1>(run);
    }
    gpu::put_run(run, items);
  }

  template <unsigned First> FALX_DETAIL_INLINE void order_neighbours(cell<T> (&run)[Shape.items]) const {
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned i = First; i + 1 < Shape.items; i += 2) {
      const cell<T> a = run[i];
      const cell<T> b = run[i + 1];
      const bool swap = gpu::precedes(less, b, a);
      run[i] = gpu::choose(swap, b, a);
      run[i + 1] = gpu::choose(swap, a, b);
    }
  }

  /// An insertion sort, for the one thread at the end of the input.
  FALX_DETAIL_INLINE void sort_short_run(cell<T>* items, unsigned length) const {
    FALX_DETAIL_GPU_ROLLED
    for (unsigned i = 1; i < length; ++i) {
      const cell<T> item = items[i];
      unsigned place = i;
      FALX_DETAIL_GPU_ROLLED
      for (; place > 0 && gpu::precedes(less, item, items[place - 1]); --place) items[place] = items[place - 1];
      items[place] = item;
    }
  }
};

template <class T, class Tuning, tile_shape SortShape, tile_shape MergeShape, class In, class Out, class Less>
void merge_sort_in_tiles(pattern_context& context, std::size_t count, In in, Out out, Less less) {
  constexpr unsigned tiles_per_pair = 2 * SortShape.size() / MergeShape.size();
  static_assert(std::has_single_bit(tiles_per_pair) && tiles_per_pair * MergeShape.size() == 2 * SortShape.size());

  const std::size_t runs = SortShape.tiles(count);
  const auto rounds = static_cast<unsigned>(std::bit_width(runs - 1));
  T* from = gpu::result_array<T>(context, count, out);
  T* to = rounds > 0 ? context.temporary<T>(count) : nullptr;
  std::size_t* splits = gpu::split_array<MergeShape>(context, MergeShape.tiles(count));
  if (rounds % 2 == 1) std::swap(from, to);

  gpu::submit_groups<Tuning>(context, runs, tile_sort_body<T, SortShape, In, Less>{{}, count, in, from, less});
  for (unsigned round = 0; round < rounds; ++round) {
    const std::size_t run = std::size_t{SortShape.size()} << round;
    const unsigned tile_bits = static_cast<unsigned>(std::countr_zero(tiles_per_pair)) + round;
    using pairs = run_pairs<T, MergeShape, const T*, const T*, Less>;
    gpu::submit_merges<Tuning>(context, pairs{count, run, run, tile_bits, from, from + run, less}, splits, to);
    std::swap(from, to);
  }
  gpu::submit_copy<T, Tuning>(context, count, from, out);
}

/// See pattern.hpp.
template <class T, class Tuning, Source In, Sink<T> Out, class Less>
void merge_sort(pattern_context& context, std::size_t count, In in, Out out, Less less) {
  constexpr std::size_t bytes = sizeof(T);
  if (count == 0) return;
  if (Tuning::tile_sort(bytes).tiles(count) < Tuning::fewest_large_sort_tiles(context.where()))
    gpu::merge_sort_in_tiles<T, Tuning, Tuning::short_tile_sort(bytes), Tuning::short_merge(bytes)>(context, count, in,
                                                                                                    out, less);
  else
    gpu::merge_sort_in_tiles<T, Tuning, Tuning::tile_sort(bytes), Tuning::merge(bytes)>(context, count, in, out, less);
}

} // namespace falx::detail::gpu
