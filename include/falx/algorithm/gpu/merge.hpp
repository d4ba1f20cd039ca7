// The merge pattern, after Green, McColl and Bader's GPU merge path: a binary search tells how many of the first d
// outputs come from the left input, so each tile, and then each thread, merges its own share alone.
#pragma once

#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/target/failure.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace falx::detail::gpu {

/// How many of the first `outputs` come from the left. `right_first(l, r)` says whether right[r] precedes left[l].
template <class Index, class RightFirst>
FALX_DETAIL_INLINE Index merge_path(Index left_count, Index right_count, Index outputs, RightFirst right_first) {
  Index low = outputs > right_count ? outputs - right_count : 0;
  Index high = outputs < left_count ? outputs : left_count;
  while (low < high) {
    const Index middle = (low + high) / 2;
    if (right_first(middle, outputs - 1 - middle))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

/// The same by a whole warp, whose lanes probe 32 places at once. It waits for memory a fifth as often.
template <class RightFirst>
FALX_DETAIL_INLINE std::size_t warp_merge_path(unsigned lane, std::size_t left_count, std::size_t right_count,
                                               std::size_t outputs, RightFirst right_first) {
  std::size_t low = outputs > right_count ? outputs - right_count : 0;
  std::size_t high = outputs < left_count ? outputs : left_count;
  while (low < high) {
    const std::size_t step = (high - low + sub_group_size - 1) / sub_group_size;
    const std::size_t probe = low + lane * step;
    const bool is_before = probe < high && !right_first(probe, outputs - 1 - probe);
    const std::size_t before = target::lanes::ballot(sub_group_team{}, is_before).count();
    if (before == 0) break;
    high = std::min(high, low + before * step);
    low += (before - 1) * step + 1;
  }
  return low;
}

struct by_thread {
  FALX_DETAIL_INLINE std::size_t operator()(auto... all) const { return gpu::merge_path(all...); }
};

struct by_warp {
  unsigned lane;
  FALX_DETAIL_INLINE std::size_t operator()(auto... all) const { return gpu::warp_merge_path(lane, all...); }
};

/// Merges the sorted ranges items[0, middle) and items[middle, end) of local memory, and leaves in `run` the outputs
/// from `first` < `end` on. A side that has run out goes on with some other element, so that nothing branches.
template <class T, unsigned Items, class Less>
FALX_DETAIL_INLINE void merge_run(const Less& less, const cell<T>* items, unsigned middle, unsigned end, unsigned first,
                                  cell<T> (&run)[Items]) {
  const auto item = [items, last = end - 1](unsigned i) { return items[i < last ? i : last]; };
  unsigned l = gpu::merge_path(middle, end - middle, first, [&](unsigned left, unsigned right) {
    return gpu::precedes(less, items[middle + right], items[left]);
  });
  unsigned r = middle + first - l;
  cell<T> left = item(l);
  cell<T> right = item(r);
  FALX_DETAIL_GPU_UNROLLED
  for (unsigned i = 0; i < Items; ++i) {
    const bool right_first = gpu::precedes(less, right, left);
    const bool from_right = (r < end) & ((l >= middle) | right_first);
    run[i] = gpu::choose(from_right, right, left);
    const unsigned next = (from_right ? r : l) + 1;
    const cell<T> loaded = item(next);
    r = from_right ? next : r;
    l = from_right ? l : next;
    right = gpu::choose(from_right, loaded, right);
    left = gpu::choose(from_right, left, loaded);
  }
}

template <class T, unsigned Items> FALX_DETAIL_INLINE void put_run(const cell<T> (&run)[Items], cell<T>* to) {
  FALX_DETAIL_GPU_UNROLLED
  for (unsigned i = 0; i < Items; ++i) to[i] = run[i];
}

/// The source that begins at in[first], which need not exist.
template <class T, class In> FALX_DETAIL_INLINE auto advanced(const In& in, std::size_t first) {
  if constexpr (std::is_pointer_v<In>)
    return in + first;
  else
    return [&in, first](std::size_t i) { return detail::load_at<T>(in, first + i); };
}

/// Fills items[0, middle) from left[left_first] on, and items[middle, size) from right[right_first] on. It is a
/// barrier.
template <tile_shape Shape, class T, class Left, class Right>
FALX_DETAIL_INLINE void load_runs(const thread_place& me, const Left& left, std::size_t left_first, unsigned middle,
                                  const Right& right, std::size_t right_first, unsigned size, cell<T>* items) {
  const unsigned start = me.warp * Shape.slice();
  cell<T>* slice = items + start;
  const auto my_left = gpu::advanced<T>(left, left_first + start + me.lane);
  const auto my_right = gpu::advanced<T>(right, right_first - middle + start + me.lane);
  const int left_rest = static_cast<int>(middle - start - me.lane);
  gpu::for_each_row<Shape>(
      me.lane, count_within(start, Shape.slice(), size),
      [&](unsigned i) {
        const unsigned step = i - me.lane;
        return static_cast<int>(step) < left_rest ? cell<T>::of(detail::load_at<T>(my_left, step))
                                                  : cell<T>::of(detail::load_at<T>(my_right, step));
      },
      [&](unsigned i, cell<T> value, bool present) {
        if (present) slice[i] = value;
      });
  sync_group();
}

/// Pairs of sorted runs. Pair p has its output and both its inputs from index p * (left_run + right_run) on, and
/// 2^tile_bits tiles. The pairs end after `count` outputs.
template <class T, tile_shape Shape, class Left, class Right, class Less> struct run_pairs {
  struct pair {
    std::size_t first;
    std::size_t left_count;
    std::size_t right_count;
  };

  std::size_t count;
  std::size_t left_run;
  std::size_t right_run;
  unsigned tile_bits;
  Left left;
  Right right;
  Less less;

  [[nodiscard]] FALX_DETAIL_INLINE pair pair_of(std::size_t tile) const {
    const std::size_t first = (tile >> tile_bits) * (left_run + right_run);
    const std::size_t rest = count - first;
    const std::size_t left_count = rest < left_run ? rest : left_run;
    return {first, left_count, rest - left_count < right_run ? rest - left_count : right_run};
  }

  /// The outputs of `runs` up to the end of `tile`.
  FALX_DETAIL_INLINE static std::size_t outputs_through(std::size_t tile, const pair& runs) {
    return std::min((tile + 1) * Shape.size() - runs.first, runs.left_count + runs.right_count);
  }

  /// The nearest value to `split` that split_after(tile) could have. A comparator that fails leaves splits unwritten.
  [[nodiscard]] FALX_DETAIL_INLINE std::size_t possible_split(std::size_t tile, std::size_t split) const {
    const pair runs = pair_of(tile);
    const std::size_t outputs = outputs_through(tile, runs);
    return std::max(std::min({split, outputs, runs.left_count}), outputs - std::min(outputs, runs.right_count));
  }

  /// How many outputs of its pair, up to the end of `tile`, come from the left. `find_path` is by_thread or by_warp.
  template <class FindPath>
  [[nodiscard]] FALX_DETAIL_INLINE std::size_t split_after(std::size_t tile, FindPath find_path) const {
    const pair runs = pair_of(tile);
    const std::size_t outputs = outputs_through(tile, runs);
    return find_path(runs.left_count, runs.right_count, outputs, [&](std::size_t l, std::size_t r) {
      return gpu::precedes(less, cell<T>::of(detail::load_at<T>(right, runs.first + r)),
                           cell<T>::of(detail::load_at<T>(left, runs.first + l)));
    });
  }
};

template <class Pairs, class Split> struct merge_split_body {
  static constexpr unsigned max_threads = 128;

  Pairs pairs;
  std::size_t tiles;
  Split* splits;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    const std::size_t tile = here.group[0] * max_threads + here.local[0];
    if (tile < tiles) splits[tile] = pairs.split_after(tile, by_thread{});
  }
};

template <class T, tile_shape Shape, class Pairs, class Out> struct merge_body : tiled_body<Shape> {
  struct storage {
    cell<T> items[Shape.size()];
    std::size_t splits[2];
  };

  Pairs pairs;
  const std::size_t* splits; ///< split_after() of each tile, or null if each is to find its own
  Out out;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    auto& local = local_storage<storage>();
    const thread_place me(here);
    const std::size_t tile = here.group[0];
    const std::size_t first = tile * Shape.size();
    const unsigned size = count_within(first, Shape.size(), pairs.count);
    const std::size_t origin = pairs.pair_of(tile).first;
    for (unsigned side = me.warp; side < 2; side += Shape.warps()) {
      const std::size_t before = tile + side - 1;
      std::size_t split = 0;
      if (side == 1 || first != origin)
        split = splits != nullptr ? pairs.possible_split(before, splits[before])
                                  : pairs.split_after(before, by_warp{me.lane});
      if (me.lane == 0) local.splits[side] = split;
    }
    sync_group();
    target::failure::leave_if_failed();
    // An inconsistent order, as of NaNs, may give splits that cross. Clamping keeps the tile within its inputs.
    const unsigned middle = count_within(local.splits[0], size, local.splits[1]);
    gpu::load_runs<Shape>(me, pairs.left, origin + local.splits[0], middle, pairs.right, first - local.splits[0], size,
                          local.items);
    cell<T> run[Shape.items];
    const unsigned mine = me.thread * Shape.items;
    if (mine < size) gpu::merge_run(pairs.less, local.items, middle, size, mine, run);
    sync_group();
    if (mine < size) gpu::put_run(run, local.items + mine);
    const unsigned start = me.warp * Shape.slice();
    gpu::store_slice<Shape>(me.lane, out, first + start, count_within(start, Shape.slice(), size), local.items + start);
  }
};

/// Room for the splits of `tiles` tiles. Null if they all run at once, when a kernel for the splits saves nothing.
template <tile_shape Shape, class Split = std::size_t> Split* split_array(pattern_context& context, std::size_t tiles) {
  const std::size_t at_once = std::size_t{context.where().compute_units} * Shape.groups_per_unit;
  return tiles > at_once ? context.temporary<Split>(tiles) : nullptr;
}

template <class Tuning, class Pairs, class Split>
void submit_splits(pattern_context& context, const Pairs& pairs, std::size_t tiles, Split* splits) {
  using body = merge_split_body<Pairs, Split>;
  if (splits != nullptr)
    gpu::submit_groups<Tuning>(context, ceil_div(tiles, body::max_threads), body{pairs, tiles, splits});
}

template <class Tuning, class T, tile_shape Shape, class Left, class Right, class Less, class Out>
void submit_merges(pattern_context& context, const run_pairs<T, Shape, Left, Right, Less>& pairs, std::size_t* splits,
                   const Out& out) {
  using pairs_type = run_pairs<T, Shape, Left, Right, Less>;
  const std::size_t tiles = Shape.tiles(pairs.count);
  gpu::submit_splits<Tuning>(context, pairs, tiles, splits);
  gpu::submit_groups<Tuning>(context, tiles, merge_body<T, Shape, pairs_type, Out>{{}, pairs, splits, out});
}

/// See pattern.hpp.
template <class T, class Tuning, Source Left, Source Right, Sink<T> Out, class Less>
void merge(pattern_context& context, std::size_t left_count, Left left, std::size_t right_count, Right right, Out out,
           Less less) {
  const std::size_t count = left_count + right_count;
  if (count == 0) return;
  constexpr tile_shape shape = Tuning::merge(sizeof(T));
  constexpr unsigned one_pair = 63;
  const run_pairs<T, shape, Left, Right, Less> pairs{count, left_count, right_count, one_pair, left, right, less};
  gpu::submit_merges<Tuning>(context, pairs, gpu::split_array<shape>(context, shape.tiles(count)), out);
}

} // namespace falx::detail::gpu
