// The range forms of the algorithms on two sorted sequences. They stop where the output is full.
#pragma once

#include <falx/algorithm/ops/merge.hpp>
#include <falx/algorithm/ranges/view_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>

namespace falx::detail::algo::range_forms {

template <class Side, class R, class Proj>
auto read_range(run<Side>& r, const policy<Side>& exec, R& range, Proj& proj) {
  const auto in = algo::whole(exec, range);
  return algo::read_sorted(r, exec, in.first, in.last, proj);
}

/// How much of each sequence is used up.
struct progress {
  std::size_t first;
  std::size_t second;
};

/// Where a serial algorithm would stop, having written `count` of the elements in `list`.
template <set_kind Kind, class Side, class Order, class A, class B>
progress stop_of(run<Side>& r, const Order& order, const A& a, const B& b, index_list list, std::size_t count) {
  if (count == list.count && takes_from_both(Kind)) return {a.count, b.count};
  if (count == list.count && (a.count == 0 || b.count == 0)) return {Kind == set_kind::both ? 0 : a.count, 0};
  return r.evaluate([=](std::size_t) -> progress {
    if (count < list.count) {
      const std::size_t next = list.indices[count];
      if (next < a.count) return {next, order.reached(a, next, b, false)};
      return {order.reached(b, next - a.count, a, false), next - a.count};
    }
    const std::size_t second = order.reached(a, a.count - 1, b, true);
    if (Kind == set_kind::first_only || second < b.count) return {a.count, second};
    return {order.reached(b, b.count - 1, a, true), b.count};
  });
}

/// The first `count` elements of the merge of `a` and `b` come from these.
template <class Side, class Order, class A, class B>
progress merge_stop(run<Side>& r, const Order& order, const A& a, const B& b, std::size_t count) {
  if (count == a.count + b.count) return {a.count, b.count};
  const std::size_t first = r.evaluate([=](std::size_t) {
    return algo::merge_split(a.count, b.count, count,
                             [&](std::size_t i, std::size_t j) { return order.precedes(b, j, a, i); });
  });
  return {first, count - first};
}

inline constexpr auto merge =
    []<class Side, SizedRange R1, SizedRange R2, SizedRange Out, class Comp = std::ranges::less,
       class Proj1 = std::identity, class Proj2 = std::identity>(
        const policy<Side>& exec, R1&& range1, R2&& range2, Out&& result, Comp comp = {}, Proj1 proj1 = {},
        Proj2 proj2 = {}) -> std::ranges::in_in_out_result<place_in<R1>, place_in<R2>, place_in<Out>> {
  run r(exec, "merge");
  const auto order = algo::order_by(exec, comp);
  auto a = range_forms::read_range(r, exec, range1, proj1);
  auto b = range_forms::read_range(r, exec, range2, proj2);
  const std::size_t count = std::min<std::size_t>(a.count + b.count, std::ranges::size(result));
  const progress stop = range_forms::merge_stop(r, order, a, b, count);
  a.count = stop.first;
  b.count = stop.second;
  algo::merge_sequences(r, order, a, b, algo::start(exec, result));
  return {algo::own(range1, stop.first), algo::own(range2, stop.second), algo::own(result, count)};
};

inline constexpr auto inplace_merge =
    []<class Side, SizedRange R, class Comp = std::ranges::less, class Proj = std::identity>(
        const policy<Side>& exec, R&& range, std::ranges::iterator_t<R> middle, Comp comp = {},
        Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  dpl::inplace_merge(exec, in.first, in.at(algo::index_in(range, middle)), in.last,
                     algo::projected(exec, comp, proj, proj));
  return algo::own(range, in.count);
};

inline constexpr auto includes =
    []<class Side, SizedRange R1, SizedRange R2, class Comp = std::ranges::less, class Proj1 = std::identity,
       class Proj2 = std::identity>(const policy<Side>& exec, R1&& range1, R2&& range2, Comp comp = {},
                                    Proj1 proj1 = {}, Proj2 proj2 = {}) -> bool {
  run r(exec, "includes");
  return algo::includes_all(r, algo::order_by(exec, comp), range_forms::read_range(r, exec, range1, proj1),
                            range_forms::read_range(r, exec, range2, proj2));
};

template <set_kind Kind> struct set_form {
  const char* name;

  template <class Side, SizedRange R1, SizedRange R2, SizedRange Out, class Comp = std::ranges::less,
            class Proj1 = std::identity, class Proj2 = std::identity>
  std::ranges::in_in_out_result<place_in<R1>, place_in<R2>, place_in<Out>>
  operator()(const policy<Side>& exec, R1&& range1, R2&& range2, Out&& result, Comp comp = {}, Proj1 proj1 = {},
             Proj2 proj2 = {}) const {
    run r(exec, name);
    const auto order = algo::order_by(exec, comp);
    const auto a = range_forms::read_range(r, exec, range1, proj1);
    const auto b = range_forms::read_range(r, exec, range2, proj2);
    r.announce(algo::start(exec, result));
    const index_list list = algo::set_indices<Kind>(r, order, a, b);
    const std::size_t count = std::min<std::size_t>(list.count, std::ranges::size(result));
    const progress stop = range_forms::stop_of<Kind>(r, order, a, b, list, count);
    algo::gather<takes_from_both(Kind)>(r, a, b, list, count, algo::start(exec, result));
    return {algo::own(range1, stop.first), algo::own(range2, stop.second), algo::own(result, count)};
  }
};

inline constexpr set_form<set_kind::either> set_union{"set_union"};
inline constexpr set_form<set_kind::both> set_intersection{"set_intersection"};
inline constexpr set_form<set_kind::first_only> set_difference{"set_difference"};
inline constexpr set_form<set_kind::one_only> set_symmetric_difference{"set_symmetric_difference"};

} // namespace falx::detail::algo::range_forms

namespace oneapi::dpl::ranges {
using falx_detail::range_forms::includes;
using falx_detail::range_forms::inplace_merge;
using falx_detail::range_forms::merge;
using falx_detail::range_forms::set_difference;
using falx_detail::range_forms::set_intersection;
using falx_detail::range_forms::set_symmetric_difference;
using falx_detail::range_forms::set_union;
} // namespace oneapi::dpl::ranges
