// The range forms of the reductions and scans. A scan stops where its output is full.
#pragma once

#include <falx/algorithm/ops/reduce.hpp>
#include <falx/algorithm/ops/scan.hpp>
#include <falx/algorithm/ranges/view_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>

namespace falx::detail::algo::range_forms {

inline constexpr auto reduce =
    []<class Side, SizedRange R, class T = std::ranges::range_value_t<R>, class Op = std::plus<>>(
        const policy<Side>& exec, R&& range, T init = T(), Op op = {}) -> T {
  const auto in = algo::whole(exec, range);
  return dpl::reduce(exec, in.first, in.last, std::move(init), std::move(op));
};

inline constexpr overloads transform_reduce{
    []<class Side, SizedRange R, class T, class Op, class F>(const policy<Side>& exec, R&& range, T init, Op op,
                                                             F f) -> T
      requires std::invocable<F&, std::ranges::range_reference_t<R>>
               {
                 const auto in = algo::whole(exec, range);
                 return dpl::transform_reduce(exec, in.first, in.last, std::move(init), std::move(op), std::move(f));
               },
               []<class Side, std::ranges::random_access_range R1, std::ranges::random_access_range R2, class T,
                  class Op = std::plus<>, class F = std::multiplies<>>(const policy<Side>& exec, R1&& range1,
                                                                       R2&& range2, T init, Op op = {}, F f = {}) -> T
                 requires SizedRange<R1> || SizedRange<R2>
    {
      const auto a = algo::whole(exec, range1, algo::size_or_most(range2));
      return dpl::transform_reduce(exec, a.first, a.last, algo::start(exec, range2), std::move(init), std::move(op),
                                   std::move(f));
    }};

// The arguments after the output are those of the form on iterators.

inline constexpr auto inclusive_scan = []<class Side, SizedRange R, SizedRange Out, class... Rest>(
                                           const policy<Side>& exec, R&& range, Out&& result,
                                           Rest... rest) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::inclusive_scan(exec, in.first, in.last, algo::start(exec, result), std::move(rest)...);
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

inline constexpr auto exclusive_scan = []<class Side, SizedRange R, SizedRange Out, class... Rest>(
                                           const policy<Side>& exec, R&& range, Out&& result,
                                           Rest... rest) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::exclusive_scan(exec, in.first, in.last, algo::start(exec, result), std::move(rest)...);
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

inline constexpr auto transform_inclusive_scan =
    []<class Side, SizedRange R, SizedRange Out, class... Rest>(
        const policy<Side>& exec, R&& range, Out&& result,
        Rest... rest) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::transform_inclusive_scan(exec, in.first, in.last, algo::start(exec, result), std::move(rest)...);
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

inline constexpr auto transform_exclusive_scan =
    []<class Side, SizedRange R, SizedRange Out, class... Rest>(
        const policy<Side>& exec, R&& range, Out&& result,
        Rest... rest) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range, std::ranges::size(result));
  dpl::transform_exclusive_scan(exec, in.first, in.last, algo::start(exec, result), std::move(rest)...);
  return {algo::own(range, in.count), algo::own(result, in.count)};
};

} // namespace falx::detail::algo::range_forms

namespace oneapi::dpl::ranges {
using falx_detail::range_forms::exclusive_scan;
using falx_detail::range_forms::inclusive_scan;
using falx_detail::range_forms::reduce;
using falx_detail::range_forms::transform_exclusive_scan;
using falx_detail::range_forms::transform_inclusive_scan;
using falx_detail::range_forms::transform_reduce;
} // namespace oneapi::dpl::ranges
