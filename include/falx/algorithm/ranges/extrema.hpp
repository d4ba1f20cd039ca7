// The range forms of the counts, minima and maxima.
#pragma once

#include <falx/algorithm/ops/extrema.hpp>
#include <falx/algorithm/ranges/view_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>

namespace falx::detail::algo::range_forms {

/// A copy of an element, made where the element is.
template <class Side, class R>
std::ranges::range_value_t<R> fetch(const policy<Side>& exec, const char* name, R& range,
                                    const std::ranges::iterator_t<R&>& position) {
  run r(exec, name);
  if (std::ranges::empty(range)) r.refuse("the range is empty, so there is no such element. Test for that first.");
  const auto element = r.read(algo::whole(exec, range).at(algo::index_in(range, position)), 1);
  return r.evaluate([element](std::size_t) { return std::ranges::range_value_t<R>(algo::at(element, 0)); });
}

inline constexpr auto count_if = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                     const policy<Side>& exec, R&& range, Pred pred,
                                     Proj proj = {}) -> std::ranges::range_difference_t<R> {
  const auto in = algo::whole(exec, range);
  return dpl::count_if(exec, in.first, in.last, algo::projected(exec, pred, proj));
};

inline constexpr auto count =
    []<class Side, SizedRange R, class Proj = std::identity, class T = projected_value<R, Proj>>(
        const policy<Side>& exec, R&& range, const T& value, Proj proj = {}) -> std::ranges::range_difference_t<R> {
  return count_if(exec, range, algo::equal_to_value(exec, value), proj);
};

inline constexpr auto min_element =
    []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
        const policy<Side>& exec, R&& range, Comp comp = {}, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  return algo::own(range,
                   in.index_of(dpl::min_element(exec, in.first, in.last, algo::projected(exec, comp, proj, proj))));
};

inline constexpr auto min = []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
                                const policy<Side>& exec, R&& range, Comp comp = {},
                                Proj proj = {}) -> std::ranges::range_value_t<R> {
  return range_forms::fetch(exec, "min", range, min_element(exec, range, comp, proj));
};

inline constexpr auto max_element =
    []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
        const policy<Side>& exec, R&& range, Comp comp = {}, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  return algo::own(range,
                   in.index_of(dpl::max_element(exec, in.first, in.last, algo::projected(exec, comp, proj, proj))));
};

inline constexpr auto max = []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
                                const policy<Side>& exec, R&& range, Comp comp = {},
                                Proj proj = {}) -> std::ranges::range_value_t<R> {
  return range_forms::fetch(exec, "max", range, max_element(exec, range, comp, proj));
};

inline constexpr auto minmax_element =
    []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
        const policy<Side>& exec, R&& range, Comp comp = {},
        Proj proj = {}) -> std::ranges::min_max_result<place_in<R>> {
  const auto in = algo::whole(exec, range);
  const auto found = dpl::minmax_element(exec, in.first, in.last, algo::projected(exec, comp, proj, proj));
  return {algo::own(range, in.index_of(found.first)), algo::own(range, in.index_of(found.second))};
};

inline constexpr auto minmax = []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
                                   const policy<Side>& exec, R&& range, Comp comp = {},
                                   Proj proj = {}) -> std::ranges::min_max_result<std::ranges::range_value_t<R>> {
  const auto found = minmax_element(exec, range, comp, proj);
  return {range_forms::fetch(exec, "minmax", range, found.min), range_forms::fetch(exec, "minmax", range, found.max)};
};

} // namespace falx::detail::algo::range_forms

namespace oneapi::dpl::ranges {
using falx_detail::range_forms::count;
using falx_detail::range_forms::count_if;
using falx_detail::range_forms::max;
using falx_detail::range_forms::max_element;
using falx_detail::range_forms::min;
using falx_detail::range_forms::min_element;
using falx_detail::range_forms::minmax;
using falx_detail::range_forms::minmax_element;
} // namespace oneapi::dpl::ranges
