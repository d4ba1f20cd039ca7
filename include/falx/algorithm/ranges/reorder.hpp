// The range forms of the algorithms that reverse, rotate, shift and sort.
#pragma once

#include <falx/algorithm/ops/reorder.hpp>
#include <falx/algorithm/ops/sort.hpp>
#include <falx/algorithm/ops/transform.hpp>
#include <falx/algorithm/ranges/view_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>

namespace falx::detail::algo::range_forms {

inline constexpr auto reverse = []<class Side, SizedRange R>(const policy<Side>& exec, R&& range) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  dpl::reverse(exec, in.first, in.last);
  return algo::own(range, in.count);
};

inline constexpr auto reverse_copy =
    []<class Side, SizedRange R, SizedRange Out>(
        const policy<Side>& exec, R&& range,
        Out&& result) -> std::ranges::in_in_out_result<place_in<R>, place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range);
  const std::size_t count = algo::shortest(range, result);
  dpl::reverse_copy(exec, in.at(in.count - count), in.last, algo::start(exec, result));
  return {algo::own(range, in.count), algo::own(range, in.count - count), algo::own(result, count)};
};

inline constexpr auto rotate =
    []<class Side, SizedRange R>(const policy<Side>& exec, R&& range,
                                 std::ranges::iterator_t<R> middle) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  return {algo::own(range, in.index_of(dpl::rotate(exec, in.first, in.at(algo::index_in(range, middle)), in.last))),
          algo::own(range, in.count)};
};

inline constexpr auto rotate_copy =
    []<class Side, SizedRange R, SizedRange Out>(
        const policy<Side>& exec, R&& range, std::ranges::iterator_t<R> middle,
        Out&& result) -> std::ranges::in_in_out_result<place_in<R>, place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range);
  const std::size_t shift = algo::index_in(range, middle);
  const std::size_t count = algo::shortest(range, result);
  const std::size_t head = std::min(count, in.count - shift);
  dpl::copy_n(exec, in.first, count - head, dpl::copy_n(exec, in.at(shift), head, algo::start(exec, result)));
  return {algo::own(range, shift + head), algo::own(range, count - head), algo::own(result, count)};
};

inline constexpr auto shift_left =
    []<class Side, SizedRange R>(const policy<Side>& exec, R&& range,
                                 std::ranges::range_difference_t<R> distance) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  return algo::part(range, 0, in.index_of(dpl::shift_left(exec, in.first, in.last, distance)));
};

inline constexpr auto shift_right =
    []<class Side, SizedRange R>(const policy<Side>& exec, R&& range,
                                 std::ranges::range_difference_t<R> distance) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  return {algo::own(range, in.index_of(dpl::shift_right(exec, in.first, in.last, distance))),
          algo::own(range, in.count)};
};

inline constexpr auto sort = []<class Side, SizedRange R, class Comp = std::ranges::less, class Proj = std::identity>(
                                 const policy<Side>& exec, R&& range, Comp comp = {}, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  dpl::sort(exec, in.first, in.last, algo::projected(exec, comp, proj, proj));
  return algo::own(range, in.count);
};

inline constexpr auto stable_sort =
    []<class Side, SizedRange R, class Comp = std::ranges::less, class Proj = std::identity>(
        const policy<Side>& exec, R&& range, Comp comp = {}, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  dpl::stable_sort(exec, in.first, in.last, algo::projected(exec, comp, proj, proj));
  return algo::own(range, in.count);
};

inline constexpr auto partial_sort =
    []<class Side, SizedRange R, class Comp = std::ranges::less, class Proj = std::identity>(
        const policy<Side>& exec, R&& range, std::ranges::iterator_t<R> middle, Comp comp = {},
        Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  dpl::partial_sort(exec, in.first, in.at(algo::index_in(range, middle)), in.last,
                    algo::projected(exec, comp, proj, proj));
  return algo::own(range, in.count);
};

inline constexpr auto nth_element =
    []<class Side, SizedRange R, class Comp = std::ranges::less, class Proj = std::identity>(
        const policy<Side>& exec, R&& range, std::ranges::iterator_t<R> middle, Comp comp = {},
        Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  dpl::nth_element(exec, in.first, in.at(algo::index_in(range, middle)), in.last,
                   algo::projected(exec, comp, proj, proj));
  return algo::own(range, in.count);
};

/// It orders the copies, so the projection of the input has no part in it.
inline constexpr auto partial_sort_copy =
    []<class Side, SizedRange R, SizedRange Out, class Comp = std::ranges::less, class Proj1 = std::identity,
       class Proj2 = std::identity>(const policy<Side>& exec, R&& range, Out&& result, Comp comp = {}, Proj1 = {},
                                    Proj2 proj = {}) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range);
  const auto out = algo::whole(exec, result);
  const auto end =
      dpl::partial_sort_copy(exec, in.first, in.last, out.first, out.last, algo::projected(exec, comp, proj, proj));
  return {algo::own(range, in.count), algo::own(result, out.index_of(end))};
};

} // namespace falx::detail::algo::range_forms

namespace oneapi::dpl::ranges {
using falx_detail::range_forms::nth_element;
using falx_detail::range_forms::partial_sort;
using falx_detail::range_forms::partial_sort_copy;
using falx_detail::range_forms::reverse;
using falx_detail::range_forms::reverse_copy;
using falx_detail::range_forms::rotate;
using falx_detail::range_forms::rotate_copy;
using falx_detail::range_forms::shift_left;
using falx_detail::range_forms::shift_right;
using falx_detail::range_forms::sort;
using falx_detail::range_forms::stable_sort;
} // namespace oneapi::dpl::ranges
