// The set_operation pattern in one pass. Balanced paths give each tile, and then each thread, its share of the two
// inputs; a thread walks its share as the serial algorithm would; and the tiles pack their outputs as compact's do.
#pragma once

#include <falx/algorithm/balanced_path.hpp>
#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/merge.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tile_chain.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/target/failure.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace falx::detail::gpu {

template <class T, tile_shape Shape, class Left, class Right, class Less> struct set_inputs {
  /// A tile may take one element more, so as not to part it from its partner.
  static constexpr unsigned share = Shape.size() - 1;

  std::size_t left_count;
  std::size_t right_count;
  Left left;
  Right right;
  Less less;

  /// Where the share of `tile` ends. `find_path` is by_thread or by_warp.
  template <class FindPath>
  [[nodiscard]] FALX_DETAIL_INLINE set_cut<std::size_t> split_after(std::size_t tile, FindPath find_path) const {
    const auto left_at = [&](std::size_t l) { return cell<T>::of(detail::load_at<T>(left, l)); };
    const auto right_at = [&](std::size_t r) { return cell<T>::of(detail::load_at<T>(right, r)); };
    const auto left_first = [&](std::size_t l, std::size_t r) { return gpu::precedes(less, left_at(l), right_at(r)); };
    const auto right_first = [&](std::size_t l, std::size_t r) { return gpu::precedes(less, right_at(r), left_at(l)); };
    const std::size_t taken = std::min((tile + 1) * share, left_count + right_count);
    const std::size_t from_left = find_path(left_count, right_count, taken, right_first);
    return detail::balance<std::size_t>({from_left, taken - from_left}, right_count, left_first, right_first);
  }
};

template <class T, set_kind Kind, tile_shape Shape, class Inputs, class Out> struct set_body : tiled_body<Shape> {
  static_assert(Shape.items <= 32, "a word has a bit for each step of a thread");
  using chain_type = tile_chain<std::size_t, Shape>;
  using cut = set_cut<std::size_t>;

  /// An index into the tile's items for each input.
  struct alignas(std::uint32_t) place {
    std::uint16_t left;
    std::uint16_t right;
  };
  static_assert(Shape.size() <= UINT16_MAX);

  struct storage {
    cell<T> items[Shape.size() + 1]; ///< a walk reads one past its end, and does not use it
    cut cuts[2];
    place starts[Shape.threads + 1];
    typename chain_type::storage chain;
  };

  chain_type chain;
  Inputs inputs;
  const cut* cuts; ///< split_after() of each tile, or null if each is to find its own
  unsigned lead;   ///< see prefetch_lead()
  std::size_t* result;
  Out out;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory scratch) const {
    auto& local = local_storage<storage>();
    const thread_place me(here);
    const chain_type links = chain.with(scratch);
    const std::size_t tile = links.take_tile(me, local.chain);
    for (unsigned side = me.warp; side < 2; side += Shape.warps()) {
      const cut found = tile + side == 0 ? cut{} : find_cut(me.lane, tile + side - 1);
      if (me.lane == 0) local.cuts[side] = found;
    }
    if (cuts != nullptr && me.warp + 2 >= Shape.warps() && tile + lead < links.tiles()) {
      const cut from = cuts[tile + lead - 1];
      const cut to = cuts[tile + lead];
      if (me.warp % 2 == 0)
        prefetch(me.lane, inputs.left, from.left, std::min(to.left, inputs.left_count));
      else
        prefetch(me.lane, inputs.right, from.right, std::min(to.right, inputs.right_count));
    }
    sync_group();
    target::failure::leave_if_failed();
    // An inconsistent order, as of NaNs, may give cuts that cross. Clamping keeps the tile within its inputs.
    const cut first = local.cuts[0];
    const unsigned middle = count_within(first.left, Shape.size(), local.cuts[1].left);
    const unsigned size = middle + count_within(first.right, Shape.size() - middle, local.cuts[1].right);
    // A full slice loads in one go, so take the element after the share too.
    const unsigned loaded =
        size + (size == Inputs::share && first.right + (size - middle) < inputs.right_count ? 1 : 0);
    gpu::load_runs<Shape>(me, inputs.left, first.left, middle, inputs.right, first.right, loaded, local.items);

    const place start = find_place(local.items, middle, size, me.thread * Shape.items);
    local.starts[me.thread] = start;
    if (me.thread == 0) local.starts[Shape.threads] = place_of(middle, size);
    sync_group();
    cell<T> run[Shape.items];
    const std::uint32_t kept = walk(local.items, start, local.starts[me.thread + 1], run);
    const auto count = static_cast<unsigned>(__builtin_popcount(kept));
    const unsigned through_mine = gpu::scan_lanes(std::plus<>{}, cell<unsigned>::of(count), me.lane).get();
    const unsigned in_warp = target::lanes::shuffle(sub_group_team{}, through_mine, sub_group_size - 1);
    if (me.lane == 0) local.chain.warp_totals[me.warp] = cell<std::size_t>::of(in_warp);

    sync_group(); // the outputs take the place of the inputs
    cell<T>* const slice = local.items + me.warp * Shape.slice();
    unsigned next = through_mine - count;
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned i = 0; i < Shape.items; ++i)
      if (((kept >> i) & 1U) != 0) slice[next++] = run[i];

    running_fold<std::size_t> prefix{{}, true};
    const bool tidies = links.look_back(me, local.chain, tile, true, std::plus<>{}, prefix);
    target::failure::leave_if_failed();
    const std::size_t before = prefix.value.get();
    if (links.is_last(tile) && me.thread == Shape.threads - 1) *result = before + in_warp;
    gpu::store_packed<T>(me.lane, out, before, in_warp, [&](unsigned i) { return slice[i]; });
    links.tidy(me, tidies);
  }

  template <class In>
  FALX_DETAIL_INLINE static void prefetch([[maybe_unused]] unsigned lane, [[maybe_unused]] const In& in,
                                          [[maybe_unused]] std::size_t first, [[maybe_unused]] std::size_t end) {
    if constexpr (std::is_pointer_v<In>) {
      constexpr unsigned step = fitting(sizeof(*in), line_bytes, line_bytes);
      const unsigned size = count_within(first, Shape.size(), end);
      FALX_DETAIL_GPU_ROLLED
      for (unsigned i = lane * step; i < size; i += sub_group_size * step) target::tile_ops::prefetch(in + first + i);
    }
  }

  /// The whole warp calls it.
  FALX_DETAIL_INLINE cut find_cut(unsigned lane, std::size_t tile) const {
    if (cuts == nullptr) return inputs.split_after(tile, by_warp{lane});
    // A comparator that fails leaves cuts unwritten.
    return {std::min(cuts[tile].left, inputs.left_count), std::min(cuts[tile].right, inputs.right_count)};
  }

  FALX_DETAIL_INLINE static place place_of(unsigned left, unsigned right) {
    return {static_cast<std::uint16_t>(left), static_cast<std::uint16_t>(right)};
  }

  /// The cut of the sorted ranges items[0, middle) and items[middle, end) after `first` elements.
  FALX_DETAIL_INLINE place find_place(const cell<T>* items, unsigned middle, unsigned end, unsigned first) const {
    if (first >= end) return place_of(middle, end);
    const auto& less = inputs.less;
    const auto left_first = [&](unsigned l, unsigned r) { return gpu::precedes(less, items[l], items[middle + r]); };
    const auto right_first = [&](unsigned l, unsigned r) { return gpu::precedes(less, items[middle + r], items[l]); };
    const unsigned from_left = gpu::merge_path(middle, end - middle, first, right_first);
    const auto found = detail::balance<unsigned>({from_left, first - from_left}, end - middle, left_first, right_first);
    return place_of(found.left, middle + found.right);
  }

  /// Step i leaves an element in run[i], and sets bit i of the result if that is an output. The integer unit bounds
  /// the kernel, so a step tests one limit for each input and no more.
  FALX_DETAIL_INLINE std::uint32_t walk(const cell<T>* items, place start, place stop,
                                        cell<T> (&run)[Shape.items]) const {
    // In bytes, which spares a step two multiplications. Pointers would have 64 bits.
    constexpr unsigned stride = sizeof(cell<T>);
    const auto at = [items](unsigned offset) {
      return *reinterpret_cast<const cell<T>*>(reinterpret_cast<const std::byte*>(items) + offset);
    };
    unsigned l = start.left * stride;
    unsigned r = start.right * stride;
    cell<T> left = at(l);
    cell<T> right = at(r);
    std::uint32_t kept = 0;
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned i = 0; i < Shape.items; ++i) {
      bool takes_left = l < stop.left * stride;
      bool takes_right = r < stop.right * stride;
      if (takes_left && takes_right) {
        takes_left = !gpu::precedes(inputs.less, right, left);
        takes_right = !takes_left | !gpu::precedes(inputs.less, left, right);
      }
      run[i] = Kind == set_kind::both || Kind == set_kind::first_only ? left : gpu::choose(takes_left, left, right);
      if (keeps(Kind, takes_left, takes_right)) kept |= 1U << i;
      kept = target::lanes::opaque(kept); // or the flags of all steps wait in registers
      if (takes_left) left = at(l += stride);
      if (takes_right) right = at(r += stride);
    }
    return kept;
  }
};

/// See pattern.hpp.
template <class T, set_kind Kind, class Tuning, Source Left, Source Right, Sink<T> Out, class Less>
const std::size_t* set_operation(pattern_context& context, std::size_t left_count, Left left, std::size_t right_count,
                                 Right right, Out out, Less less) {
  constexpr tile_shape shape = Tuning::set_operation(sizeof(T));
  using inputs_type = set_inputs<T, shape, Left, Right, Less>;
  const inputs_type inputs{left_count, right_count, left, right, less};
  const std::size_t tiles = std::max<std::size_t>(1, ceil_div(left_count + right_count, inputs_type::share));
  const unsigned lead = std::max(1U, gpu::prefetch_lead<Tuning>(context, shape.size() * sizeof(T)));
  auto* const result = context.result<std::size_t>();
  auto* const cuts = gpu::split_array<shape, set_cut<std::size_t>>(context, tiles);
  const set_body<T, Kind, shape, inputs_type, Out> body{
      {}, {context, tiles * shape.size(), 0}, inputs, cuts, lead, result, out};
  gpu::submit_splits<Tuning>(context, inputs, tiles, cuts);
  gpu::submit_chain<Tuning>(context, body);
  return result;
}

} // namespace falx::detail::gpu
