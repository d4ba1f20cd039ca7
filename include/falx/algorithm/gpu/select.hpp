// The select pattern, after Floyd and Rivest: two elements of a sorted sample bracket the place that is wanted, and
// partitions around them leave a small part of the sequence that holds it.
#pragma once

#include <falx/algorithm/elements.hpp>
#include <falx/algorithm/gpu/compact.hpp>
#include <falx/algorithm/gpu/copy.hpp>
#include <falx/algorithm/pattern.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace falx::detail::gpu {

/// One element from each stretch of `stride`, at a place that no regular pattern in the data lines up with.
template <class T, class It> struct sample_source {
  It first;
  std::size_t stride;

  FALX_DETAIL_INLINE T operator()(std::size_t index) const {
    std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 32U)) * 0x9E3779B97F4A7C15U;
    return detail::load_at<T>(first, (index * stride) + ((bits >> 16U) % stride));
  }
};

template <class T, class Less> struct before_pivot {
  const T* pivot;
  bool or_equal;
  Less less;

  FALX_DETAIL_INLINE bool operator()(std::size_t, const T& value) const {
    const cell<T> x = cell<T>::of(value);
    const cell<T> y = cell<T>::of(*pivot);
    return gpu::precedes(less, gpu::choose(or_equal, y, x), gpu::choose(or_equal, x, y)) != or_equal;
  }
};

template <class T, class It> struct backward_sink {
  It first;
  std::size_t count;

  FALX_DETAIL_INLINE void operator()(std::size_t index, const T& value) const {
    detail::store_at<T>(first, count - 1 - index, value);
  }
};

/// Copies in[0, count) to `out`, first those that `goes_first`, and says how many those are.
template <class T, class Tuning, class In, class Out, class GoesFirst>
std::size_t partition_into(pattern_context& context, std::size_t count, In in, Out out, const GoesFirst& goes_first) {
  return context.fetch(gpu::compact<T, Tuning>(context, count, in, goes_first, out, backward_sink<T, Out>{out, count}));
}

/// See pattern.hpp. `sort(count, T*)` submits a sort by `less`.
template <class T, class Tuning, class It, class Less, class Sort>
stretch select(pattern_context& context, std::size_t count, It data, std::size_t place, Less less, const Sort& sort) {
  constexpr std::size_t samples = Tuning::selection_samples;
  static_assert(samples <= Tuning::largest_selection_by_sort);
  // Four standard deviations of the place's rank in the sample.
  constexpr std::size_t margin = std::size_t{2} << (std::bit_width(samples) / 2);
  // Only an inconsistent order, or data made to defeat the samples, takes this many.
  constexpr int most_rounds = 12;

  stretch rest{0, count};
  if (count <= Tuning::largest_selection_by_sort) return rest;
  T* const sample = context.temporary<T>(samples);
  T* const spare = context.temporary<T>(count);
  std::size_t reach = margin;
  for (int round = 0; round < most_rounds && rest.size() > Tuning::largest_selection_by_sort; ++round) {
    const std::size_t size = rest.size();
    const It first = algo::advanced(data, rest.begin);
    gpu::submit_copy<T, Tuning>(context, samples, sample_source<T, It>{first, size / samples}, sample);
    sort(samples, sample);
    const std::size_t rank = std::min((place - rest.begin) / (size / samples), samples - 1);
    const before_pivot<T, Less> is_low{sample + (rank - std::min(rank, reach)), false, less};
    const before_pivot<T, Less> is_middle{sample + std::min(rank + reach, samples - 1), true, less};

    const std::size_t low = gpu::partition_into<T, Tuning>(context, size, first, spare, is_low);
    const std::size_t middle =
        gpu::partition_into<T, Tuning>(context, size - low, spare + low, algo::advanced(first, low), is_middle);
    if (low != 0) gpu::submit_copy<T, Tuning>(context, low, spare, first);

    const stretch between{rest.begin + low, rest.begin + low + middle};
    if (place < between.begin)
      rest.end = between.begin;
    else if (place >= between.end)
      rest.begin = between.end;
    else if (reach == 0)
      return {place, place}; // all between one pivot and itself are equivalent
    else
      rest = between;
    // Many equivalent elements keep two pivots from making progress.
    reach = rest.size() > size / 2 ? 0 : margin;
  }
  return rest;
}

} // namespace falx::detail::gpu
