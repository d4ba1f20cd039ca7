// The sorts, and which pattern each of them takes.
#pragma once

#include <falx/algorithm/cpu/merge_sort.hpp>
#include <falx/algorithm/cpu/quick_sort.hpp>
#include <falx/algorithm/gpu/merge_sort.hpp>
#include <falx/algorithm/gpu/radix_sort.hpp>
#include <falx/algorithm/gpu/select.hpp>
#include <falx/algorithm/run.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>

namespace falx::detail::algo {

/// How the CPU sorts elements of type T that `It` refers to.
template <bool Stable, class It, class Compare> struct cpu_sorter {
  using T = value_of<It>;
  static constexpr bool in_place = std::is_pointer_v<It>;
  /// Equivalent integers are equal, so any sort of them is stable. That is not so for the two zeros of a float.
  static constexpr bool by_key = cpu::VectorKey<T> && order_of<Compare, T> && (!Stable || std::is_integral_v<T>);
  static constexpr bool by_merging = Stable && !by_key;
  /// Temporary elements for each that is sorted.
  static constexpr std::size_t room = (in_place ? 0 : 1) + (by_merging ? 1 : 0);

  template <class Less>
  static void sort(cpu::workers team, std::size_t n, const It& data, T* spare, const Less& less,
                   cpu::sort_focus focus) {
    if constexpr (!in_place) {
      cpu::assign(team, n, cheap, algo::moving(data), construct_sink<T*>{spare});
      cpu_sorter<Stable, T*, Compare>::sort(team, n, spare, spare + n, less, focus);
      cpu::assign(team, n, cheap, algo::moving(spare), data);
      std::destroy_n(spare, n);
    } else if constexpr (by_key) {
      cpu::sort_keys(team, data, n, sizeof(T), cpu::kind_of_key<T>, *order_of<Compare, T>, focus);
    } else if constexpr (by_merging) {
      cpu::assign(team, n, cheap, algo::moving(data), construct_sink<T*>{spare});
      cpu::merge_sort(team, n, spare, data, less);
      std::destroy_n(spare, n);
    } else {
      cpu::quick_sort(team, data, n, focus, less);
    }
  }
};

/// Sorts `data` by `less`, which is a callable() of a `Compare`. On a GPU `gpu_sort(context, tuning)` does it.
template <bool Stable, class Compare, class Side, class It, class Less, class GpuSort>
void dispatch_sort(run<Side>& r, std::size_t n, const It& data, const Less& less, cpu::sort_focus focus,
                   const GpuSort& gpu_sort) {
  if (n < 2) return;
  using sorter = cpu_sorter<Stable, It, Compare>;
  auto* const spare = r.on_gpu() || sorter::room == 0 ? nullptr : r.template temporary<value_of<It>>(sorter::room * n);
  r.dispatch(gpu_sort, [=](auto team) { sorter::sort(team, n, data, spare, less, focus); });
}

template <class Compare, class Key>
concept RadixOrder = RadixKey<Key> && order_of<Compare, Key>.has_value();

/// What a sort must put in order: all, or a cpu::sort_focus that is one place or starts with the first.
struct everything {};

template <bool Stable, class Side, class It, class Compare, class Focus = everything>
void sort_staged(run<Side>& r, const policy<Side>& exec, std::size_t n, const It& data, Compare& compare,
                 Focus wanted = {}) {
  using T = value_of<It>;
  constexpr bool in_part = !std::is_same_v<Focus, everything>;
  cpu::sort_focus focus;
  if constexpr (in_part) focus = wanted;
  const auto less = algo::callable(exec, compare);
  algo::dispatch_sort<Stable, Compare>(r, n, data, less, focus, [&]<class Tuning>(pattern_context& chain, Tuning) {
    const auto sort = [&](std::size_t count, const auto& first) {
      if constexpr (RadixOrder<Compare, T>)
        gpu::radix_sort<T, Tuning>(chain, count, first, first, *order_of<Compare, T>);
      else
        gpu::merge_sort<T, Tuning>(chain, count, first, first, less);
    };
    stretch part{0, n};
    if constexpr (in_part) {
      if (focus.end - focus.begin <= n / 2) part = gpu::select<T, Tuning>(chain, n, data, focus.end - 1, less, sort);
      part.begin = std::min(part.begin, focus.begin);
    }
    sort(part.size(), algo::advanced(data, part.begin));
  });
}

template <bool Stable, class Side, class It, class Compare, class Focus = everything>
void sort_sequence(const policy<Side>& exec, const char* name, It first, It last, Compare& compare, Focus focus = {}) {
  static_assert(std::is_assignable_v<reference_of<It>, value_of<It>>, "a sequence that is sorted must be writable");
  run r(exec, name);
  const std::size_t n = r.length(first, last);
  algo::sort_staged<Stable>(r, exec, n, r.update(first, n), compare, focus);
}

template <bool Stable, class Side, class Keys, class Values, class Compare>
void sort_pairs(const policy<Side>& exec, Keys keys_first, Keys keys_last, Values values_first, Compare& compare) {
  using Key = value_of<Keys>;
  run r(exec, "sort_by_key");
  const std::size_t n = r.length(keys_first, keys_last);
  const auto keys = r.update(keys_first, n);
  const auto values = r.update(values_first, n);
  const auto pairs = dpl::make_zip_iterator(keys, values);
  const auto less = [before = algo::callable(exec, compare)](auto&& a, auto&& b) {
    return static_cast<bool>(before(std::get<0>(a), std::get<0>(b)));
  };
  algo::dispatch_sort<Stable, void>(r, n, pairs, less, {}, [&]<class Tuning>(pattern_context& chain, Tuning) {
    if constexpr (RadixOrder<Compare, Key>)
      gpu::radix_sort<Key, value_of<Values>, Tuning>(chain, n, keys, keys, values, values, *order_of<Compare, Key>);
    else
      gpu::merge_sort<std::tuple<Key, value_of<Values>>, Tuning>(chain, n, pairs, pairs, less);
  });
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class It, class Compare = std::less<>>
void sort(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  falx_detail::sort_sequence<false>(exec, "sort", first, last, compare);
}

template <class Side, class It, class Compare = std::less<>>
void stable_sort(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  falx_detail::sort_sequence<true>(exec, "stable_sort", first, last, compare);
}

template <class Side, class It, class Compare = std::less<>>
void partial_sort(const falx_detail::policy<Side>& exec, It first, It middle, It last, Compare compare = {}) {
  const std::size_t wanted = falx_detail::length("partial_sort", first, middle);
  if (wanted != 0)
    falx_detail::sort_sequence<false>(exec, "partial_sort", first, last, compare,
                                      falx::detail::cpu::sort_focus{0, wanted});
}

template <class Side, class It, class Compare = std::less<>>
void nth_element(const falx_detail::policy<Side>& exec, It first, It nth, It last, Compare compare = {}) {
  const std::size_t index = falx_detail::length("nth_element", first, nth);
  if (falx_detail::length("nth_element", nth, last) != 0)
    falx_detail::sort_sequence<false>(exec, "nth_element", first, last, compare,
                                      falx::detail::cpu::sort_focus{index, index + 1});
}

template <class Side, class In, class Out, class Compare = std::less<>>
Out partial_sort_copy(const falx_detail::policy<Side>& exec, In first, In last, Out result, Out result_last,
                      Compare compare = {}) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const std::size_t wanted = std::min(n, r.length(result, result_last));
  if (wanted == 0) return result;
  const auto out = r.write(result, wanted);
  auto* const all = r.template stash<falx_detail::value_of<Out>>(n, r.read(first, n));
  falx_detail::sort_staged<false>(r, exec, n, all, compare, falx::detail::cpu::sort_focus{0, wanted});
  r.assign(wanted, falx_detail::moving(all), out);
  return falx_detail::advanced(result, wanted);
}

template <class Side, class Keys, class Values, class Compare = std::less<>>
void sort_by_key(const falx_detail::policy<Side>& exec, Keys keys_first, Keys keys_last, Values values_first,
                 Compare compare = {}) {
  // Programs rely on its being stable with a device policy, as it is in oneDPL.
  falx_detail::sort_pairs<falx_detail::is_device<Side>>(exec, keys_first, keys_last, values_first, compare);
}

template <class Side, class Keys, class Values, class Compare = std::less<>>
void stable_sort_by_key(const falx_detail::policy<Side>& exec, Keys keys_first, Keys keys_last, Values values_first,
                        Compare compare = {}) {
  falx_detail::sort_pairs<true>(exec, keys_first, keys_last, values_first, compare);
}

} // namespace oneapi::dpl

namespace std {
using dpl::nth_element, dpl::partial_sort, dpl::partial_sort_copy, dpl::sort, dpl::stable_sort;
} // namespace std
