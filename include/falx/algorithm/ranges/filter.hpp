// The range forms of the algorithms that keep some elements. They stop at the first that does not fit.
#pragma once

#include <falx/algorithm/ops/filter.hpp>
#include <falx/algorithm/ranges/view_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>

namespace falx::detail::algo::range_forms {

/// How many elements come before the first that `make_keep(elements)` keeps and `room` has no place for.
template <class Side, class It, class MakeKeep>
std::size_t fitting(const policy<Side>& exec, const sequence<It>& in, std::size_t room, const MakeKeep& make_keep) {
  if (room >= in.count) return in.count;
  run r(exec, "copy_if");
  const auto elements = r.read(in.first, in.count);
  const pending<std::size_t> stop{r.result_slot(sizeof(std::size_t))};
  const auto keep = [elements, test = make_keep(elements)](std::size_t i, std::size_t) {
    return test(i, algo::at(elements, i));
  };
  const auto note = [room, stop = stop.address()](std::size_t place, std::size_t i) {
    if (place == room) *stop = i;
  };
  return r.template compact<std::size_t>(in.count, index_source{}, keep, note) > room ? stop.take() : in.count;
}

template <class Side, class It, class Pred>
std::size_t fitting_if(const policy<Side>& exec, const sequence<It>& in, std::size_t room, Pred& pred) {
  return range_forms::fitting(exec, in, room, [&](const auto&) { return algo::keep_if(exec, pred); });
}

template <class Side, class It, class Pred>
std::size_t fitting_runs(const policy<Side>& exec, const sequence<It>& in, std::size_t room, Pred& pred) {
  return range_forms::fitting(exec, in, room, [&](const auto& elements) {
    return algo::keep_first_of_run(elements, algo::callable(exec, pred));
  });
}

inline constexpr auto copy_if = []<class Side, SizedRange R, SizedRange Out, class Pred, class Proj = std::identity>(
                                    const policy<Side>& exec, R&& range, Out&& result, Pred pred,
                                    Proj proj = {}) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range);
  const auto out = algo::whole(exec, result);
  auto test = algo::projected(exec, pred, proj);
  const std::size_t stop = range_forms::fitting_if(exec, in, out.count, test);
  return {algo::own(range, stop),
          algo::own(result, out.index_of(dpl::copy_if(exec, in.first, in.at(stop), out.first, test)))};
};

inline constexpr auto remove_copy_if =
    []<class Side, SizedRange R, SizedRange Out, class Pred, class Proj = std::identity>(
        const policy<Side>& exec, R&& range, Out&& result, Pred pred,
        Proj proj = {}) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  return copy_if(exec, range, result, algo::negated(exec, pred), proj);
};

inline constexpr auto remove_copy =
    []<class Side, SizedRange R, SizedRange Out, class Proj = std::identity, class T = projected_value<R, Proj>>(
        const policy<Side>& exec, R&& range, Out&& result, const T& value,
        Proj proj = {}) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  return remove_copy_if(exec, range, result, algo::equal_to_value(exec, value), proj);
};

inline constexpr auto remove_if = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                      const policy<Side>& exec, R&& range, Pred pred,
                                      Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  return {algo::own(range, in.index_of(dpl::remove_if(exec, in.first, in.last, algo::projected(exec, pred, proj)))),
          algo::own(range, in.count)};
};

inline constexpr auto partition = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                      const policy<Side>& exec, R&& range, Pred pred,
                                      Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  return {algo::own(range, in.index_of(dpl::partition(exec, in.first, in.last, algo::projected(exec, pred, proj)))),
          algo::own(range, in.count)};
};

inline constexpr auto stable_partition = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                             const policy<Side>& exec, R&& range, Pred pred,
                                             Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  return {
      algo::own(range, in.index_of(dpl::stable_partition(exec, in.first, in.last, algo::projected(exec, pred, proj)))),
      algo::own(range, in.count)};
};

inline constexpr auto remove =
    []<class Side, SizedRange R, class Proj = std::identity, class T = projected_value<R, Proj>>(
        const policy<Side>& exec, R&& range, const T& value, Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  return remove_if(exec, range, algo::equal_to_value(exec, value), proj);
};

inline constexpr auto unique =
    []<class Side, SizedRange R, class Proj = std::identity, class Pred = std::ranges::equal_to>(
        const policy<Side>& exec, R&& range, Pred pred = {}, Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  return {algo::own(range, in.index_of(dpl::unique(exec, in.first, in.last, algo::projected(exec, pred, proj, proj)))),
          algo::own(range, in.count)};
};

inline constexpr auto unique_copy =
    []<class Side, SizedRange R, SizedRange Out, class Proj = std::identity, class Pred = std::ranges::equal_to>(
        const policy<Side>& exec, R&& range, Out&& result, Pred pred = {},
        Proj proj = {}) -> std::ranges::in_out_result<place_in<R>, place_in<Out>> {
  const auto in = algo::whole(exec, range);
  const auto out = algo::whole(exec, result);
  auto same = algo::projected(exec, pred, proj, proj);
  const std::size_t stop = range_forms::fitting_runs(exec, in, out.count, same);
  return {algo::own(range, stop),
          algo::own(result, out.index_of(dpl::unique_copy(exec, in.first, in.at(stop), out.first, same)))};
};

inline constexpr auto partition_copy =
    []<class Side, SizedRange R, SizedRange Out1, SizedRange Out2, class Pred, class Proj = std::identity>(
        const policy<Side>& exec, R&& range, Out1&& result_true, Out2&& result_false, Pred pred,
        Proj proj = {}) -> std::ranges::in_out_out_result<place_in<R>, place_in<Out1>, place_in<Out2>> {
  const auto in = algo::whole(exec, range);
  const auto yes = algo::whole(exec, result_true);
  const auto no = algo::whole(exec, result_false);
  auto test = algo::projected(exec, pred, proj);
  auto fails = algo::negated(exec, test);
  const std::size_t stop =
      std::min(range_forms::fitting_if(exec, in, yes.count, test), range_forms::fitting_if(exec, in, no.count, fails));
  const auto ends = dpl::partition_copy(exec, in.first, in.at(stop), yes.first, no.first, test);
  return {algo::own(range, stop), algo::own(result_true, yes.index_of(ends.first)),
          algo::own(result_false, no.index_of(ends.second))};
};

} // namespace falx::detail::algo::range_forms

namespace oneapi::dpl::ranges {
using falx_detail::range_forms::copy_if;
using falx_detail::range_forms::partition;
using falx_detail::range_forms::partition_copy;
using falx_detail::range_forms::remove;
using falx_detail::range_forms::remove_copy;
using falx_detail::range_forms::remove_copy_if;
using falx_detail::range_forms::remove_if;
using falx_detail::range_forms::stable_partition;
using falx_detail::range_forms::unique;
using falx_detail::range_forms::unique_copy;
} // namespace oneapi::dpl::ranges
