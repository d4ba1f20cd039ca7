// The scan pattern in one pass. A tile waits in local memory, not in registers, for the tiles before it: more bytes
// fit there, and the bytes in flight decide the speed.
#pragma once

#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tile_chain.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>

#include <cstddef>
#include <optional>

namespace falx::detail::gpu {

template <class T, scan_kind Kind, tile_shape Shape, class In, class Out, class Op>
struct scan_body : tiled_body<Shape> {
  using chain_type = tile_chain<T, Shape>;

  struct storage {
    cell<T> items[Shape.size()];
    typename chain_type::storage chain;
  };

  chain_type chain;
  running_fold<T> init;
  In in;
  Out out;
  Op op;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory scratch) const {
    auto& local = local_storage<storage>();
    const thread_place me(here);
    const chain_type links = chain.with(scratch);
    const auto [tile, first, size] = links.take_turn(me, local.chain, in);
    cell<T>* slice = local.items + me.warp * Shape.slice();
    gpu::load_slice<Shape>(me.lane, in, first, size, slice);

    // Each lane takes a run of consecutive elements.
    cell<T>* run = slice + me.lane * Shape.items;
    const unsigned length = count_within(me.lane * Shape.items, Shape.items, size);
    cell<T> total{};
    if (length > 0) total = run[0];
    gpu::repeat<1, Shape.items>(length, [&](unsigned i) { total = gpu::combine(op, total, run[i]); });
    total = gpu::scan_lanes(op, total, me.lane, length > 0);
    if (me.lane == sub_group_size - 1) local.chain.warp_totals[me.warp] = total;
    const cell<T> earlier_lanes = target::lanes::shuffle_up(sub_group_team{}, total, 1);

    running_fold<T> prefix = init;
    const bool tidies = links.look_back(me, local.chain, tile, size > 0, op, prefix);
    if (length > 0) {
      if (me.lane > 0) prefix.append(op, earlier_lanes);
      scan_run(run, length, prefix);
    }
    gpu::store_slice<Shape>(me.lane, out, first, size, slice);
    links.tidy(me, tidies);
  }

  FALX_DETAIL_INLINE void scan_run(cell<T>* run, unsigned length, running_fold<T> prefix) const {
    cell<T> previous = run[0];
    if constexpr (Kind == scan_kind::inclusive) prefix.append(op, previous);
    cell<T> sum = prefix.value;
    run[0] = sum;
    gpu::repeat<1, Shape.items>(length, [&](unsigned i) {
      const cell<T> current = run[i];
      sum = gpu::combine(op, sum, Kind == scan_kind::inclusive ? current : previous);
      run[i] = sum;
      previous = current;
    });
  }
};

/// See pattern.hpp. The same input gives the same bits in every run.
template <class T, scan_kind Kind, class Tuning, Source In, Sink<T> Out, class Op>
void scan(pattern_context& context, std::size_t count, In in, Out out, Op op, const std::optional<T>& init) {
  if (count == 0) return;
  constexpr tile_shape shape = Tuning::scan(sizeof(T));
  const running_fold<T> start = init ? running_fold<T>{cell<T>::of(*init), true} : running_fold<T>{};
  const unsigned lead = gpu::prefetch_lead<Tuning>(context, shape.size() * sizeof(T));
  const scan_body<T, Kind, shape, In, Out, Op> body{{}, {context, count, lead}, start, in, out, op};
  gpu::submit_chain<Tuning>(context, body);
}

} // namespace falx::detail::gpu
