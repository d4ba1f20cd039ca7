// The range forms of the algorithms that treat each element by itself. They stop where an output is full.
#pragma once

#include <falx/algorithm/ops/memory.hpp>
#include <falx/algorithm/ops/transform.hpp>
#include <falx/algorithm/ranges/view_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>

namespace falx::detail::algo::range_forms {

inline constexpr auto for_each = []<class Side, SizedRange R, class F, class Proj = std::identity>(
                                     const policy<Side>& exec, R&& range, F f, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  dpl::for_each(exec, in.first, in.last, algo::projected(exec, f, proj));
  return algo::own(range, in.count);
};

inline constexpr auto copy = []<class Side, SizedRange R, SizedRange Out>(
                                 const policy<Side>& exec, R&& range,
                                 Out&& result) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::copy(exec, in.first, in.last, algo::start(exec, result));
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

inline constexpr auto move = []<class Side, SizedRange R, SizedRange Out>(
                                 const policy<Side>& exec, R&& range,
                                 Out&& result) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::move(exec, in.first, in.last, algo::start(exec, result));
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

inline constexpr auto uninitialized_copy = []<class Side, SizedRange R, SizedRange Out>(
                                               const policy<Side>& exec, R&& range,
                                               Out&& result) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::uninitialized_copy(exec, in.first, in.last, algo::start(exec, result));
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

inline constexpr auto uninitialized_move = []<class Side, SizedRange R, SizedRange Out>(
                                               const policy<Side>& exec, R&& range,
                                               Out&& result) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::uninitialized_move(exec, in.first, in.last, algo::start(exec, result));
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

inline constexpr auto fill = []<class Side, SizedRange R, class T = std::ranges::range_value_t<R>>(
                                 const policy<Side>& exec, R&& range, const T& value) -> place_in<R> {
  dpl::fill_n(exec, algo::start(exec, range), std::ranges::size(range), value);
  return algo::own(range, std::ranges::size(range));
};

inline constexpr auto uninitialized_fill = []<class Side, SizedRange R, class T = std::ranges::range_value_t<R>>(
                                               const policy<Side>& exec, R&& range, const T& value) -> place_in<R> {
  dpl::uninitialized_fill_n(exec, algo::start(exec, range), std::ranges::size(range), value);
  return algo::own(range, std::ranges::size(range));
};

inline constexpr auto uninitialized_default_construct = []<class Side, SizedRange R>(const policy<Side>& exec,
                                                                                     R&& range) -> place_in<R> {
  dpl::uninitialized_default_construct_n(exec, algo::start(exec, range), std::ranges::size(range));
  return algo::own(range, std::ranges::size(range));
};

inline constexpr auto uninitialized_value_construct = []<class Side, SizedRange R>(const policy<Side>& exec,
                                                                                   R&& range) -> place_in<R> {
  dpl::uninitialized_value_construct_n(exec, algo::start(exec, range), std::ranges::size(range));
  return algo::own(range, std::ranges::size(range));
};

inline constexpr auto destroy = []<class Side, SizedRange R>(const policy<Side>& exec, R&& range) -> place_in<R> {
  dpl::destroy_n(exec, algo::start(exec, range), std::ranges::size(range));
  return algo::own(range, std::ranges::size(range));
};

inline constexpr auto swap_ranges =
    []<class Side, SizedRange R1, SizedRange R2>(const policy<Side>& exec, R1&& range1,
                                                 R2&& range2) -> std::ranges::in_in_result<place_in<R1>, place_in<R2>> {
  const auto a = algo::whole(exec, range1, std::ranges::size(range2));
  dpl::swap_ranges(exec, a.first, a.last, algo::start(exec, range2));
  return {algo::own(range1, a.count), algo::own(range2, a.count)};
};

inline constexpr overloads transform{
    []<class Side, SizedRange R, SizedRange Out, std::copy_constructible F, class Proj = std::identity>(
        const policy<Side>& exec, R&& range, Out&& result, F f,
        Proj proj = {}) -> std::ranges::in_out_result<place_in<R>, place_in<Out>>
      requires(!std::ranges::range<F>)
              {
                const auto in = algo::whole(exec, range, std::ranges::size(result));
                dpl::transform(exec, in.first, in.last, algo::start(exec, result), algo::projected(exec, f, proj));
                return {algo::own(range, in.count), algo::own(result, in.count)};
              },
              []<class Side, std::ranges::random_access_range R1, std::ranges::random_access_range R2, SizedRange Out,
                 class F, class Proj1 = std::identity, class Proj2 = std::identity>(
                  const policy<Side>& exec, R1&& range1, R2&& range2, Out&& result, F f, Proj1 proj1 = {},
                  Proj2 proj2 = {}) -> std::ranges::in_in_out_result<place_in<R1>, place_in<R2>, place_in<Out>>
                requires SizedRange<R1> || SizedRange<R2>
    {
      const auto a = algo::whole(exec, range1, algo::shortest(range2, result));
      dpl::transform(exec, a.first, a.last, algo::start(exec, range2), algo::start(exec, result),
                     algo::projected(exec, f, proj1, proj2));
      return {algo::own(range1, a.count), algo::own(range2, a.count), algo::own(result, a.count)};
    }};

inline constexpr auto replace_if =
    []<class Side, SizedRange R, class Pred, class Proj = std::identity, class T = std::ranges::range_value_t<R>>(
        const policy<Side>& exec, R&& range, Pred pred, const T& value, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  dpl::replace_if(exec, in.first, in.last, algo::projected(exec, pred, proj), value);
  return algo::own(range, in.count);
};

inline constexpr auto replace =
    []<class Side, SizedRange R, class Proj = std::identity, class T = projected_value<R, Proj>,
       class U = std::ranges::range_value_t<R>>(const policy<Side>& exec, R&& range, const T& value, const U& new_value,
                                                Proj proj = {}) -> place_in<R> {
  return replace_if(exec, range, algo::equal_to_value(exec, value), new_value, proj);
};

inline constexpr auto replace_copy_if = []<class Side, SizedRange R, SizedRange Out, class Pred,
                                           class Proj = std::identity, class T = std::ranges::range_value_t<Out>>(
                                            const policy<Side>& exec, R&& range, Out&& result, Pred pred,
                                            const T& value,
                                            Proj proj = {}) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::replace_copy_if(exec, in.first, in.last, algo::start(exec, result), algo::projected(exec, pred, proj), value);
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

inline constexpr auto replace_copy = []<class Side, SizedRange R, SizedRange Out, class Proj = std::identity,
                                        class T = projected_value<R, Proj>, class U = std::ranges::range_value_t<Out>>(
                                         const policy<Side>& exec, R&& range, Out&& result, const T& value,
                                         const U& new_value,
                                         Proj proj = {}) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  return replace_copy_if(exec, range, result, algo::equal_to_value(exec, value), new_value, proj);
};

} // namespace falx::detail::algo::range_forms

namespace oneapi::dpl::ranges {
using falx_detail::range_forms::copy;
using falx_detail::range_forms::destroy;
using falx_detail::range_forms::fill;
using falx_detail::range_forms::for_each;
using falx_detail::range_forms::move;
using falx_detail::range_forms::replace;
using falx_detail::range_forms::replace_copy;
using falx_detail::range_forms::replace_copy_if;
using falx_detail::range_forms::replace_if;
using falx_detail::range_forms::swap_ranges;
using falx_detail::range_forms::transform;
using falx_detail::range_forms::uninitialized_copy;
using falx_detail::range_forms::uninitialized_default_construct;
using falx_detail::range_forms::uninitialized_fill;
using falx_detail::range_forms::uninitialized_move;
using falx_detail::range_forms::uninitialized_value_construct;
} // namespace oneapi::dpl::ranges
