// The GPU patterns whose elements do not depend on each other: for-each, find and histogram.
#pragma once

#include <falx/algorithm/elements.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/core/id.hpp>
#include <falx/target/atomics.hpp>
#include <falx/target/launch.hpp>
#include <falx/target/work_item.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace falx::detail::gpu {

inline constexpr unsigned loop_threads = 256;

/// What errors call these kernels.
struct algorithm_loop;

template <class Body>
void submit_loop(pattern_context& context, std::size_t groups, const Body& body, std::size_t local_bytes = 0) {
  if (groups != 0)
    context.submit(gpu::make_grid_launch<algorithm_loop>(grid<1>{groups, loop_threads, {}, local_bytes}, body));
}

/// Enough work-groups to fill the GPU once, or to give each a tile.
inline std::size_t resident_groups(const device& where, std::size_t tiles) {
  return std::min<std::size_t>(tiles, std::size_t{where.compute_units} * (where.threads_per_unit / loop_threads));
}

template <atomics::op Op, sycl::access::address_space Space = sycl::access::address_space::global_space, class T>
FALX_DETAIL_INLINE void modify_relaxed(T* object, T operand) {
  constexpr bool local = Space == sycl::access::address_space::local_space;
  atomics::modify<Op, Space>(object, operand, sycl::memory_order::relaxed,
                             local ? sycl::memory_scope::work_group : sycl::memory_scope::device);
}

template <class Step> struct for_each_body {
  static constexpr unsigned max_threads = loop_threads;
  std::size_t count;
  Step step;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    const std::size_t i = here.group[0] * loop_threads + here.local[0];
    if (i < count) step(i);
  }
};

/// Calls `step(i)` for each i in [0, count).
template <class Step> void for_each(pattern_context& context, std::size_t count, const Step& step) {
  gpu::submit_loop(context, ceil_div(count, loop_threads), for_each_body<Step>{count, step});
}

/// A thread makes all its loads before its first store, which might otherwise hold them back.
template <class In, class Out> struct assign_body {
  using loaded = std::remove_cvref_t<decltype(algo::get_at(std::declval<const In&>(), 0))>;
  static constexpr unsigned max_threads = loop_threads;
  static constexpr unsigned items = algo::Small<loaded> ? 4 : 1;
  std::size_t count;
  In in;
  Out out;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    std::size_t i = here.group[0] * loop_threads * items + here.local[0];
    if constexpr (items == 4) {
      constexpr std::size_t row = loop_threads;
      if (i + 3 * row < count) {
        loaded values[] = {algo::get_at(in, i), algo::get_at(in, i + row), algo::get_at(in, i + 2 * row),
                           algo::get_at(in, i + 3 * row)};
        for (unsigned k = 0; k < items; ++k) algo::put_at(out, i + k * row, std::move(values[k]));
        return;
      }
      for (; i < count; i += row) algo::put_at(out, i, algo::get_at(in, i));
    } else if (i < count) {
      algo::put_at(out, i, algo::get_at(in, i));
    }
  }
};

/// Stores in[i] in out[i] for each i in [0, count).
template <class In, class Out> void assign(pattern_context& context, std::size_t count, const In& in, const Out& out) {
  using body = assign_body<In, Out>;
  gpu::submit_loop(context, ceil_div(count, loop_threads * body::items), body{count, in, out});
}

/// The work-groups sweep the sequence together, and stop when they are past the least match so far.
template <class Matches> struct find_body {
  static constexpr unsigned max_threads = loop_threads;
  static constexpr unsigned items = 8;
  static constexpr std::size_t tile = std::size_t{loop_threads} * items;
  std::size_t count;
  std::uint64_t* least;
  Matches matches;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    for (std::size_t first = here.group[0] * tile + here.local[0]; first < count; first += here.group_range[0] * tile) {
      const std::uint64_t known = atomics::load<sycl::access::address_space::global_space>(
          least, sycl::memory_order::relaxed, sycl::memory_scope::device);
      unsigned found = 0;
      if (first + tile - loop_threads < count) {
        for (unsigned k = 0; k < items; ++k) found |= (matches(first + std::size_t{k} * loop_threads) ? 1U : 0U) << k;
      } else {
        for (std::size_t i = first, k = 0; i < count; i += loop_threads, ++k) found |= (matches(i) ? 1U : 0U) << k;
      }
      if (known < first) return;
      if (found != 0) {
        const std::uint64_t index = first + static_cast<std::size_t>(__builtin_ctz(found)) * loop_threads;
        return gpu::modify_relaxed<atomics::op::min>(least, index);
      }
    }
  }
};

/// The least i in [0, count) for which `matches(i)` holds, or `count`.
template <class Matches> std::size_t find(pattern_context& context, std::size_t count, const Matches& matches) {
  using body = find_body<Matches>;
  auto* least = context.temporary<std::uint64_t>(1);
  context.submit(fill_action{least, {std::byte{0xFF}}, sizeof *least});
  gpu::submit_loop(context, resident_groups(context.where(), ceil_div(count, body::tile)), body{count, least, matches});
  return std::min<std::size_t>(context.fetch(least), count);
}

/// With few bins, a work-group counts in local memory first.
template <class BinOf> struct histogram_body {
  static constexpr unsigned max_threads = loop_threads;
  static constexpr std::size_t most_local_bins = 8192;
  std::size_t count;
  std::size_t bins;
  std::uint64_t* counts;
  BinOf bin_of;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    auto* const tally = reinterpret_cast<std::uint32_t*>(target::work_item::local_memory());
    const std::size_t local_bins = bins <= most_local_bins ? bins : 0;
    for (std::size_t bin = here.local[0]; bin < local_bins; bin += loop_threads) tally[bin] = 0;
    target::work_item::barrier(work_group_team{});
    const std::size_t stride = here.group_range[0] * loop_threads;
    for (std::size_t i = here.group[0] * loop_threads + here.local[0]; i < count; i += stride) {
      const std::size_t bin = bin_of(i);
      if (bin < local_bins)
        gpu::modify_relaxed<atomics::op::add, sycl::access::address_space::local_space>(tally + bin, 1U);
      else if (bin < bins)
        gpu::modify_relaxed<atomics::op::add>(counts + bin, std::uint64_t{1});
    }
    target::work_item::barrier(work_group_team{});
    for (std::size_t bin = here.local[0]; bin < local_bins; bin += loop_threads)
      if (tally[bin] != 0) gpu::modify_relaxed<atomics::op::add>(counts + bin, std::uint64_t{tally[bin]});
  }
};

/// Adds to counts[b] the number of i in [0, count) with `bin_of(i) == b`. Results from `bins` on are dropped.
template <class BinOf>
void histogram(pattern_context& context, std::size_t count, const BinOf& bin_of, std::size_t bins,
               std::uint64_t* counts) {
  using body = histogram_body<BinOf>;
  constexpr std::size_t most_per_group = std::size_t{1} << 31U; // a local count has 32 bits
  const std::size_t groups = std::max(resident_groups(context.where(), ceil_div(count, std::size_t{16} * loop_threads)),
                                      ceil_div(count, most_per_group));
  gpu::submit_loop(context, groups, body{count, bins, counts, bin_of},
                   bins <= body::most_local_bins ? bins * sizeof(std::uint32_t) : 0);
}

} // namespace falx::detail::gpu
