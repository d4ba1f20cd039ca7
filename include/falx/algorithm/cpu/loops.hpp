// The CPU patterns whose elements do not depend on each other: for-each, find and histogram.
#pragma once

#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/elements.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace falx::detail::cpu {

/// Calls `step(i)` for each i in [0, count). Fewer than `grain` calls are not worth another thread.
template <class Step> void for_each(workers team, std::size_t count, std::size_t grain, const Step& step) {
  team.split(count, grain, [&](std::size_t begin, std::size_t end) {
    const Step own = step; // no store can change this copy, so the loop can be vectorised
    for (std::size_t i = begin; i < end; ++i) own(i);
  });
}

/// Stores in[i] in out[i] for each i in [0, count).
template <class In, class Out>
void assign(workers team, std::size_t count, std::size_t grain, const In& in, const Out& out) {
  cpu::for_each(team, count, grain, [=](std::size_t i) { algo::put_at(out, i, algo::get_at(in, i)); });
}

/// The least i in [0, count) for which `matches(i)` holds, or `count`.
template <class Matches> std::size_t find(workers team, std::size_t count, const Matches& matches) {
  constexpr std::size_t row = 64;
  std::atomic<std::size_t> least = count;
  std::atomic<std::size_t> next = 0;
  const blocks parts{count, 8192};
  team.each(std::min(team.size(), parts.number()), [&](std::size_t) {
    for (std::size_t block = next++; parts.begin(block) < least.load(std::memory_order_relaxed); block = next++) {
      std::size_t i = parts.begin(block);
      const std::size_t end = parts.end(block);
      for (; end - i >= row; i += row) { // a loop with no early exit can be vectorised
        unsigned any = 0;
        for (std::size_t j = 0; j < row; ++j) any |= matches(i + j) ? 1U : 0U;
        if (any != 0) break;
      }
      while (i < end && !matches(i)) ++i;
      for (std::size_t seen = least; i < end && i < seen && !least.compare_exchange_weak(seen, i);) {
      }
    }
  });
  return least;
}

/// Adds to counts[b] the number of i in [0, count) with `bin_of(i) == b`. Results from `bins` on are dropped.
template <class BinOf>
void histogram(workers team, std::size_t count, const BinOf& bin_of, std::size_t bins, std::uint64_t* counts) {
  const blocks parts{count, std::max({count / team.size() + 1, bins, std::size_t{8192}})};
  std::vector<std::vector<std::uint64_t>> tallies(parts.number(), std::vector<std::uint64_t>(bins + 1));
  team.each(parts.number(), [&](std::size_t part) {
    const BinOf own = bin_of;
    std::uint64_t* const tally = tallies[part].data();
    for (std::size_t i = parts.begin(part), end = parts.end(part); i < end; ++i) ++tally[std::min(own(i), bins)];
  });
  for (const auto& tally : tallies)
    for (std::size_t bin = 0; bin < bins; ++bin) counts[bin] += tally[bin];
}

} // namespace falx::detail::cpu
