// The compact pattern in one pass. Each warp packs its slice in local memory, and writes it out in whole rows once
// it knows how many elements were kept before it.
#pragma once

#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tile_chain.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/target/failure.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace falx::detail::gpu {

template <class T, tile_shape Shape, class In, class Keep, class Kept, class Rejected>
struct compact_body : tiled_body<Shape> {
  using chain_type = tile_chain<std::size_t, Shape>;
  static constexpr bool stores_rejected = !std::is_same_v<Rejected, discard_sink>;

  struct storage {
    cell<T> items[Shape.size()];
    typename chain_type::storage chain;
  };

  struct verdict {
    cell<T> value;
    bool keep;
  };

  chain_type chain;
  std::size_t* result;
  In in;
  Keep keep;
  Kept kept;
  Rejected rejected;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory scratch) const {
    auto& local = local_storage<storage>();
    const thread_place me(here);
    const chain_type links = chain.with(scratch);
    const auto [tile, first, size] = links.take_turn(me, local.chain, in);
    cell<T>* slice = local.items + me.warp * Shape.slice();

    const unsigned kept_here = pack(me, first, size, slice);
    if (me.lane == 0) local.chain.warp_totals[me.warp] = cell<std::size_t>::of(kept_here);

    running_fold<std::size_t> prefix{{}, true};
    const bool tidies = links.look_back(me, local.chain, tile, true, std::plus<>{}, prefix);
    target::failure::leave_if_failed(); // the counts would then be wrong, and the stores out of bounds
    const std::size_t kept_before = prefix.value.get();
    if (links.is_last(tile) && me.thread == Shape.threads - 1) *result = kept_before + kept_here;
    gpu::store_packed<T>(me.lane, kept, kept_before, kept_here, [&](unsigned i) { return slice[i]; });
    if constexpr (stores_rejected)
      gpu::store_packed<T>(me.lane, rejected, first - kept_before, size - kept_here,
                           [&](unsigned i) { return slice[Shape.slice() - 1 - i]; });
    links.tidy(me, tidies);
  }

  /// Puts the kept elements at the front of `slice` and the rejected ones backwards from its end. Counts the kept.
  FALX_DETAIL_INLINE unsigned pack(const thread_place& me, std::size_t first, unsigned size, cell<T>* slice) const {
    unsigned total = 0;
    const auto judge = [&](unsigned i) {
      const T value = detail::load_at<T>(in, first + i);
      return verdict{cell<T>::of(value),
                     chain.ask_once(first + i, [&] { return static_cast<bool>(keep(first + i, value)); })};
    };
    gpu::for_each_row<Shape>(me.lane, size, judge, [&](unsigned i, verdict item, bool present) {
      const lane_mask keepers = target::lanes::ballot(sub_group_team{}, item.keep);
      const unsigned rank = total + keepers.rank(me.lane);
      if (item.keep || (stores_rejected && present))
        slice[item.keep ? rank : Shape.slice() - 1 - (i - rank)] = item.value;
      total += keepers.count();
    });
    return total;
  }
};

/// See pattern.hpp. Here `kept` may also be the array `in`, if `keep` reads nothing but its arguments.
template <class T, class Tuning, Source In, class Keep, Sink<T> Kept, Sink<T> Rejected = discard_sink>
const std::size_t* compact(pattern_context& context, std::size_t count, In in, Keep keep, Kept kept,
                           Rejected rejected = {}) {
  constexpr tile_shape shape = Tuning::compact(sizeof(T));
  auto* result = context.result<std::size_t>();
  // In place, a tile stores over the input of earlier ones. It has waited for their counts, so they have read it, but
  // not if those counts are from an earlier round.
  T* copy = nullptr;
  if constexpr (PointerTo<In, T> && PointerTo<Kept, T>)
    if (in == kept && !context.where().groups_progress_independently) in = copy = context.temporary<T>(count);
  const unsigned lead = gpu::prefetch_lead<Tuning>(context, shape.size() * sizeof(T));
  using body_type = compact_body<T, shape, In, Keep, Kept, Rejected>;
  const body_type body{{}, {context, count, lead, true}, result, in, keep, kept, rejected};
  if constexpr (PointerTo<Kept, T>)
    if (copy != nullptr) context.submit(copy_action{copy, kept, count * sizeof(T)});
  gpu::submit_chain<Tuning>(context, body);
  return result;
}

} // namespace falx::detail::gpu
