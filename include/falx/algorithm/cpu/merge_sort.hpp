// The stable sort of the CPU.
#pragma once

#include <falx/algorithm/cpu/merge.hpp>
#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/elements.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

namespace falx::detail::cpu {

/// Sorts the values that are in `here`, and leaves them in `there` if `crosses`. Depth first, so mostly in the cache.
template <class T, class Less>
void merge_sort_serially(T* here, T* there, std::size_t count, bool crosses, const Less& less) {
  if (count <= 8) {
    T* const to = crosses ? there : here;
    for (std::size_t i = 0; i < count; ++i) {
      T next = std::move(here[i]);
      std::size_t place = i;
      for (; place > 0 && less(next, to[place - 1]); --place) to[place] = std::move(to[place - 1]);
      to[place] = std::move(next);
    }
    return;
  }
  const std::size_t half = count / 2;
  cpu::merge_sort_serially(here, there, half, !crosses, less);
  cpu::merge_sort_serially(here + half, there + half, count - half, !crosses, less);
  const auto halves = algo::moving(crosses ? here : there);
  cpu::merge_serially<T>(halves, halves, crosses ? there : here, less, {0, half, half, count, 0});
}

/// Sorts the values that are in `from`, and leaves them in `to`. Both hold live objects, or T is algo::Plain.
template <class T, class Less> void merge_sort(workers team, std::size_t count, T* from, T* to, const Less& less) {
  const std::size_t runs = std::bit_ceil(std::clamp<std::size_t>(count / 4096, 1, 2 * team.size() - 1));
  const auto bound = [&](std::size_t run) { return count / runs * run + std::min(run, count % runs); };
  const bool crosses = std::countr_zero(runs) % 2 == 0;
  team.each(runs, [&](std::size_t run) {
    cpu::merge_sort_serially(from + bound(run), to + bound(run), bound(run + 1) - bound(run), crosses, less);
  });
  if (crosses) std::swap(from, to);
  for (std::size_t width = 1; width < runs; width *= 2, std::swap(from, to)) {
    for (std::size_t run = 0; run < runs; run += 2 * width) {
      const merge_part pair{bound(run), bound(run + width), bound(run + width), bound(run + 2 * width), bound(run)};
      cpu::merge<T>(team, pair, algo::moving(from), algo::moving(from), to, less);
    }
  }
}

} // namespace falx::detail::cpu
