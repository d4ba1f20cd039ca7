// The unstable sorts of the CPU. They work in place.
#pragma once

#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/elements.hpp>
#include <falx/algorithm/pattern.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace falx::detail::cpu {

/// The positions [begin, end) that must come out sorted. The other elements only end up on the right side of them.
struct sort_focus {
  std::size_t begin = 0;
  std::size_t end = SIZE_MAX;
};

/// What a parallel quicksort needs of its array. All arguments are indices or counts.
struct sort_steps {
  callback<bool(std::size_t a, std::size_t b)> less;
  callback<void(std::size_t a, std::size_t b, std::size_t count)> swap;
  /// Puts first what is less than the pivot, or with `or_equal` not greater, and says how many those are.
  callback<std::size_t(std::size_t begin, std::size_t end, std::size_t pivot, bool or_equal)> partition;
  callback<void(std::size_t begin, std::size_t end)> sort;
};

/// Partitions with all workers until each has about `parts_per_worker` parts to sort by itself.
void sort_in_parts(workers team, std::size_t count, sort_focus focus, std::size_t parts_per_worker,
                   const sort_steps& steps);

enum class key_kind : std::uint8_t { unsigned_integer, signed_integer, floating_point };

template <class Key>
concept VectorKey = std::is_arithmetic_v<Key> && sizeof(Key) >= 2 && sizeof(Key) <= 8;

template <VectorKey Key>
inline constexpr key_kind kind_of_key = std::is_floating_point_v<Key> ? key_kind::floating_point
                                        : std::is_signed_v<Key>       ? key_kind::signed_integer
                                                                      : key_kind::unsigned_integer;

/// Sorts with vector instructions. Every key keeps its bits; -0 is less than +0, and NaNs go to the ends.
void sort_keys(workers team, void* keys, std::size_t count, std::size_t key_bytes, key_kind kind, sort_order order,
               sort_focus focus);

inline constexpr std::size_t largest_network = 24;

/// The pairs of places that a sorting network for `count` elements compares, in order.
std::span<const std::pair<std::uint8_t, std::uint8_t>> sorting_network(std::size_t count);

/// Puts first the elements that `goes_first`, and says how many those are. Small ones take no branch.
template <class T, class GoesFirst> std::size_t partition_by(T* data, std::size_t count, const GoesFirst goes_first) {
  std::size_t first = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (algo::Small<T>) {
      T next = data[i];
      data[i] = data[first];
      data[first] = next;
      first += goes_first(next) ? 1 : 0;
    } else if (goes_first(data[i])) {
      if (first != i) std::iter_swap(data + first, data + i);
      ++first;
    }
  }
  return first;
}

template <class T, class Less>
std::size_t partition_around(T* data, std::size_t count, T& pivot, bool or_equal, const Less& less) {
  std::conditional_t<algo::Small<T>, T, T&> held = pivot;
  return or_equal ? cpu::partition_by(data, count, [&held, less](T& x) { return !less(held, x); })
                  : cpu::partition_by(data, count, [&held, less](T& x) { return less(x, held); });
}

template <algo::Small T, class Less> FALX_DETAIL_INLINE void order_pair(T& low, T& high, const Less& less) {
  T pair[] = {low, high};
  const bool crossed = static_cast<bool>(less(pair[1], pair[0]));
  low = crossed ? pair[1] : pair[0];
  high = crossed ? pair[0] : pair[1];
}

/// Moves to data[0] the median of the medians of three times three elements.
template <algo::Small T, class Less> void choose_pivot(T* data, std::size_t count, const Less& less) {
  const std::size_t step = (count - 1) / 8;
  for (const auto& [middle, reach] : {std::pair<std::size_t, std::size_t>{1, 1}, {4, 1}, {7, 1}, {4, 3}}) {
    cpu::order_pair(data[(middle - reach) * step], data[middle * step], less);
    cpu::order_pair(data[middle * step], data[(middle + reach) * step], less);
    cpu::order_pair(data[(middle - reach) * step], data[middle * step], less);
  }
  std::swap(data[0], data[4 * step]);
}

/// Quicksort whose inner loops never branch on a comparison. It turns to heapsort after `depth` partitions.
template <algo::Small T, class Less> void sort_branchless(T* data, std::size_t count, int depth, const Less less) {
  while (count > largest_network) {
    if (depth-- == 0) {
      std::make_heap(data, data + count, less);
      return std::sort_heap(data, data + count, less);
    }
    cpu::choose_pivot(data, count, less);
    std::size_t done = cpu::partition_around(data + 1, count - 1, data[0], false, less);
    if (done == 0) { // the pivot is the least, so all that equals it is in place
      done = cpu::partition_around(data + 1, count - 1, data[0], true, less);
    } else {
      std::swap(data[0], data[done]);
      cpu::sort_branchless(data, done, depth, less);
    }
    data += done + 1;
    count -= done + 1;
  }
  for (const auto& [low, high] : cpu::sorting_network(count)) cpu::order_pair(data[low], data[high], less);
}

/// Sorts as `sort_part(first, count)` would. `partition_part(first, count, pivot, or_equal)` is a partition_around().
template <class T, class Less, class PartitionPart, class SortPart>
void sort_in_parts(workers team, T* data, std::size_t count, sort_focus focus, std::size_t parts_per_worker,
                   const Less& less, const PartitionPart& partition_part, const SortPart& sort_part) {
  cpu::sort_in_parts(
      team, count, focus, parts_per_worker,
      {[&](std::size_t a, std::size_t b) { return static_cast<bool>(less(data[a], data[b])); },
       [&](std::size_t a, std::size_t b, std::size_t n) { std::swap_ranges(data + a, data + a + n, data + b); },
       [&](std::size_t begin, std::size_t end, std::size_t pivot, bool or_equal) {
         return partition_part(data + begin, end - begin, data[pivot], or_equal);
       },
       [&](std::size_t begin, std::size_t end) { sort_part(data + begin, end - begin); }});
}

template <class T, class Less>
void quick_sort(workers team, T* data, std::size_t count, sort_focus focus, const Less& less) {
  const auto partition_part = [&](T* first, std::size_t n, T& pivot, bool or_equal) {
    return cpu::partition_around(first, n, pivot, or_equal, less);
  };
  cpu::sort_in_parts(team, data, count, focus, 4, less, partition_part, [&](T* first, std::size_t n) {
    if constexpr (algo::Small<T>) {
      if (!std::is_sorted(first, first + n, less))
        cpu::sort_branchless(first, n, 3 * static_cast<int>(std::bit_width(n)), less);
    } else {
      std::sort(first, first + n, less);
    }
  });
}

} // namespace falx::detail::cpu
