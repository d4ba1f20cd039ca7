// How a group sorts elements in memory.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/operators.hpp>
#include <falx/kernel/groups/group_functions.hpp>

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>

namespace falx::detail::group_sorting {

/// Scratch memory holds no objects until they are put there.
template <class T, class It, class Index> FALX_DETAIL_INLINE void put(It first, Index index, const T& value) {
  if constexpr (std::is_same_v<It, T*>)
    ::new (static_cast<void*>(first + index)) T(value);
  else
    element(first, index) = value;
}

/// Merges the sorted runs of `width` in from[0, count) in pairs, and stores the outputs [begin, end). It is stable.
template <class T, class Index, class From, class To, class Less>
FALX_DETAIL_INLINE void merge_share(From from, To to, Index count, Index width, Index begin, Index end, Less& less) {
  const auto at = [from](Index i) { return static_cast<T>(element(from, i)); };
  const auto precedes = [&](T a, T b) { return static_cast<bool>(less(a, b)); };
  while (begin < end) {
    const Index first = begin & ~((2 * width) - 1);
    const Index middle = std::min<Index>(first + width, count);
    const Index last = std::min<Index>(middle + width, count);
    // Bisection finds how far the outputs before `begin` have used up the left run.
    Index left = begin - std::min<Index>(begin - first, last - middle);
    for (Index high = std::min(begin, middle); left < high;) {
      const Index probe = left + ((high - left) / 2);
      if (precedes(at(middle + (begin - probe) - 1), at(probe)))
        high = probe;
      else
        left = probe + 1;
    }
    Index right = middle + (begin - left);
    T a = at(std::min<Index>(left, last - 1));
    T b = at(std::min<Index>(right, last - 1));
    for (const Index stop = std::min(end, last); begin < stop; ++begin) {
      if (right < last && (left >= middle || precedes(b, a))) {
        group_sorting::put<T>(to, begin, b);
        if (++right < last) b = at(right);
      } else {
        group_sorting::put<T>(to, begin, a);
        if (++left < middle) a = at(left);
      }
    }
  }
}

/// Sorts data[0, count) stably, with room for as many in `spare`, and says whether the result is there instead. Each
/// work-item makes an equal share of each round's outputs. It is a barrier before and after.
template <class T, class Index, class It, class Less>
FALX_DETAIL_INLINE bool merge_sort(const Group auto& group, It data, T* spare, Index count, Less& less) {
  const auto size = static_cast<Index>(group.get_local_linear_range());
  const Index share = (count + size - 1) / size;
  const Index begin = std::min<Index>(static_cast<Index>(group.get_local_linear_id()) * share, count);
  const Index end = std::min<Index>(begin + share, count);
  bool in_spare = false;
  sycl::group_barrier(group);
  for (Index width = 1; width < count; width *= 2, in_spare = !in_spare) {
    if constexpr (std::is_same_v<It, T*>)
      group_sorting::merge_share<T>(in_spare ? spare : data, in_spare ? data : spare, count, width, begin, end, less);
    else if (in_spare)
      group_sorting::merge_share<T>(spare, data, count, width, begin, end, less);
    else
      group_sorting::merge_share<T>(data, spare, count, width, begin, end, less);
    sycl::group_barrier(group);
  }
  return in_spare;
}

/// Batcher's bitonic network, which needs no memory and is not stable. Every comparison puts the lesser element first,
/// so those that would reach beyond `count` can be left out.
template <class T, class It, class Less>
void network_sort(const Group auto& group, It data, std::size_t count, Less& less) {
  sycl::group_barrier(group);
  for (std::size_t width = 1; width < count; width *= 2) {
    for (std::size_t step = width; step != 0; step /= 2) {
      for (std::size_t i = group.get_local_linear_id(); i < count; i += group.get_local_linear_range()) {
        const std::size_t other = i ^ (step == width ? (2 * width) - 1 : step);
        if (other < i || other >= count) continue;
        T low = static_cast<T>(element(data, i));
        T high = static_cast<T>(element(data, other));
        if (!less(high, low)) continue;
        element(data, i) = high;
        element(data, other) = low;
      }
      sycl::group_barrier(group);
    }
  }
}

} // namespace falx::detail::group_sorting
