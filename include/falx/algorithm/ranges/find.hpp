// The range forms of the searches and comparisons.
#pragma once

#include <falx/algorithm/ops/find.hpp>
#include <falx/algorithm/ranges/view_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>

namespace falx::detail::algo::range_forms {

inline constexpr auto find_if = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                    const policy<Side>& exec, R&& range, Pred pred, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  return algo::own(range, in.index_of(dpl::find_if(exec, in.first, in.last, algo::projected(exec, pred, proj))));
};

inline constexpr auto find_if_not = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                        const policy<Side>& exec, R&& range, Pred pred, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  return algo::own(range, in.index_of(dpl::find_if_not(exec, in.first, in.last, algo::projected(exec, pred, proj))));
};

inline constexpr auto find =
    []<class Side, SizedRange R, class Proj = std::identity, class T = projected_value<R, Proj>>(
        const policy<Side>& exec, R&& range, const T& value, Proj proj = {}) -> place_in<R> {
  return find_if(exec, range, algo::equal_to_value(exec, value), proj);
};

inline constexpr auto any_of = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                   const policy<Side>& exec, R&& range, Pred pred, Proj proj = {}) -> bool {
  return find_if(exec, range, pred, proj) != std::ranges::end(range);
};

inline constexpr auto none_of = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                    const policy<Side>& exec, R&& range, Pred pred, Proj proj = {}) -> bool {
  return !any_of(exec, range, pred, proj);
};

inline constexpr auto all_of = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                   const policy<Side>& exec, R&& range, Pred pred, Proj proj = {}) -> bool {
  return find_if_not(exec, range, pred, proj) == std::ranges::end(range);
};

inline constexpr auto contains =
    []<class Side, SizedRange R, class Proj = std::identity, class T = projected_value<R, Proj>>(
        const policy<Side>& exec, R&& range, const T& value, Proj proj = {}) -> bool {
  return any_of(exec, range, algo::equal_to_value(exec, value), proj);
};

inline constexpr auto find_last_if = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                         const policy<Side>& exec, R&& range, Pred pred,
                                         Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  run r(exec, "find_last_if");
  auto test = algo::projected(exec, pred, proj);
  const auto matches = algo::mapped(algo::callable(exec, test), r.read(in.first, in.count));
  const std::size_t behind = r.find(in.count, algo::reversed(matches, in.count));
  return {algo::own(range, behind == in.count ? in.count : in.count - 1 - behind), algo::own(range, in.count)};
};

inline constexpr auto find_last_if_not = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                             const policy<Side>& exec, R&& range, Pred pred,
                                             Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  return find_last_if(exec, range, algo::negated(exec, pred), proj);
};

inline constexpr auto find_last =
    []<class Side, SizedRange R, class Proj = std::identity, class T = projected_value<R, Proj>>(
        const policy<Side>& exec, R&& range, const T& value, Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  return find_last_if(exec, range, algo::equal_to_value(exec, value), proj);
};

inline constexpr auto find_first_of =
    []<class Side, SizedRange R1, SizedRange R2, class Pred = std::ranges::equal_to, class Proj1 = std::identity,
       class Proj2 = std::identity>(const policy<Side>& exec, R1&& range1, R2&& range2, Pred pred = {},
                                    Proj1 proj1 = {}, Proj2 proj2 = {}) -> place_in<R1> {
  const auto a = algo::whole(exec, range1);
  const auto b = algo::whole(exec, range2);
  return algo::own(range1, a.index_of(dpl::find_first_of(exec, a.first, a.last, b.first, b.last,
                                                         algo::projected(exec, pred, proj1, proj2))));
};

inline constexpr auto adjacent_find =
    []<class Side, SizedRange R, class Proj = std::identity, class Pred = std::ranges::equal_to>(
        const policy<Side>& exec, R&& range, Pred pred = {}, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  return algo::own(range,
                   in.index_of(dpl::adjacent_find(exec, in.first, in.last, algo::projected(exec, pred, proj, proj))));
};

inline constexpr auto search =
    []<class Side, SizedRange R1, SizedRange R2, class Pred = std::ranges::equal_to, class Proj1 = std::identity,
       class Proj2 = std::identity>(const policy<Side>& exec, R1&& range1, R2&& range2, Pred pred = {},
                                    Proj1 proj1 = {}, Proj2 proj2 = {}) -> std::ranges::borrowed_subrange_t<R1> {
  const auto a = algo::whole(exec, range1);
  const auto b = algo::whole(exec, range2);
  return algo::part(
      range1,
      a.index_of(dpl::search(exec, a.first, a.last, b.first, b.last, algo::projected(exec, pred, proj1, proj2))),
      b.count);
};

inline constexpr auto find_end =
    []<class Side, SizedRange R1, SizedRange R2, class Pred = std::ranges::equal_to, class Proj1 = std::identity,
       class Proj2 = std::identity>(const policy<Side>& exec, R1&& range1, R2&& range2, Pred pred = {},
                                    Proj1 proj1 = {}, Proj2 proj2 = {}) -> std::ranges::borrowed_subrange_t<R1> {
  const auto a = algo::whole(exec, range1);
  const auto b = algo::whole(exec, range2);
  return algo::part(
      range1,
      a.index_of(dpl::find_end(exec, a.first, a.last, b.first, b.last, algo::projected(exec, pred, proj1, proj2))),
      b.count);
};

inline constexpr auto search_n =
    []<class Side, SizedRange R, class Pred = std::ranges::equal_to, class Proj = std::identity,
       class T = projected_value<R, Proj>>(const policy<Side>& exec, R&& range,
                                           std::ranges::range_difference_t<R> count, const T& value, Pred pred = {},
                                           Proj proj = {}) -> std::ranges::borrowed_subrange_t<R> {
  const auto in = algo::whole(exec, range);
  std::identity as_it_is;
  const auto found = dpl::search_n(exec, in.first, in.last, count, value, algo::projected(exec, pred, proj, as_it_is));
  return algo::part(range, in.index_of(found), algo::clamped(count));
};

inline constexpr auto contains_subrange =
    []<class Side, SizedRange R1, SizedRange R2, class Pred = std::ranges::equal_to, class Proj1 = std::identity,
       class Proj2 = std::identity>(const policy<Side>& exec, R1&& range1, R2&& range2, Pred pred = {},
                                    Proj1 proj1 = {}, Proj2 proj2 = {}) -> bool {
  return std::ranges::empty(range2) || !search(exec, range1, range2, pred, proj1, proj2).empty();
};

inline constexpr auto mismatch =
    []<class Side, std::ranges::random_access_range R1, std::ranges::random_access_range R2,
       class Pred = std::ranges::equal_to, class Proj1 = std::identity, class Proj2 = std::identity>(
        const policy<Side>& exec, R1&& range1, R2&& range2, Pred pred = {}, Proj1 proj1 = {},
        Proj2 proj2 = {}) -> std::ranges::in_in_result<place_in<R1>, place_in<R2>>
  requires SizedRange<R1> || SizedRange<R2>
{
  auto same = algo::projected(exec, pred, proj1, proj2);
  const std::size_t count = algo::common_prefix(exec, algo::start(exec, range1), algo::start(exec, range2),
                                                algo::shortest(range1, range2), same);
  return {algo::own(range1, count), algo::own(range2, count)};
};

inline constexpr auto starts_with =
    []<class Side, SizedRange R1, SizedRange R2, class Pred = std::ranges::equal_to, class Proj1 = std::identity,
       class Proj2 = std::identity>(const policy<Side>& exec, R1&& range1, R2&& range2, Pred pred = {},
                                    Proj1 proj1 = {}, Proj2 proj2 = {}) -> bool {
  return mismatch(exec, range1, range2, pred, proj1, proj2).in2 == std::ranges::end(range2);
};

inline constexpr auto ends_with =
    []<class Side, SizedRange R1, SizedRange R2, class Pred = std::ranges::equal_to, class Proj1 = std::identity,
       class Proj2 = std::identity>(const policy<Side>& exec, R1&& range1, R2&& range2, Pred pred = {},
                                    Proj1 proj1 = {}, Proj2 proj2 = {}) -> bool {
  const auto a = algo::whole(exec, range1);
  const auto b = algo::whole(exec, range2);
  return b.count <= a.count &&
         dpl::equal(exec, a.at(a.count - b.count), a.last, b.first, algo::projected(exec, pred, proj1, proj2));
};

inline constexpr auto equal =
    []<class Side, std::ranges::random_access_range R1, std::ranges::random_access_range R2,
       class Pred = std::ranges::equal_to, class Proj1 = std::identity, class Proj2 = std::identity>(
        const policy<Side>& exec, R1&& range1, R2&& range2, Pred pred = {}, Proj1 proj1 = {}, Proj2 proj2 = {}) -> bool
  requires SizedRange<R1> || SizedRange<R2>
{
  const std::size_t count = algo::size_or_most(range1);
  return count == algo::size_or_most(range2) &&
         algo::index_in(range1, mismatch(exec, range1, range2, pred, proj1, proj2).in1) == count;
};

inline constexpr auto lexicographical_compare =
    []<class Side, SizedRange R1, SizedRange R2, class Proj1 = std::identity, class Proj2 = std::identity,
       class Comp = std::ranges::less>(const policy<Side>& exec, R1&& range1, R2&& range2, Comp comp = {},
                                       Proj1 proj1 = {}, Proj2 proj2 = {}) -> bool {
  const auto a = algo::whole(exec, range1);
  const auto b = algo::whole(exec, range2);
  auto less = algo::projected(exec, comp, proj1, proj2);
  auto reversed_less = algo::projected(exec, comp, proj2, proj1);
  run r(exec, "lexicographical_compare");
  return algo::precedes_lexically(r, a.first, a.last, b.first, b.last, algo::callable(exec, less),
                                  algo::flipped(exec, reversed_less));
};

inline constexpr auto is_sorted_until =
    []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
        const policy<Side>& exec, R&& range, Comp comp = {}, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  return algo::own(range,
                   in.index_of(dpl::is_sorted_until(exec, in.first, in.last, algo::projected(exec, comp, proj, proj))));
};

inline constexpr auto is_sorted =
    []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
        const policy<Side>& exec, R&& range, Comp comp = {}, Proj proj = {}) -> bool {
  return is_sorted_until(exec, range, comp, proj) == std::ranges::end(range);
};

inline constexpr auto is_heap_until =
    []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
        const policy<Side>& exec, R&& range, Comp comp = {}, Proj proj = {}) -> place_in<R> {
  const auto in = algo::whole(exec, range);
  return algo::own(range,
                   in.index_of(dpl::is_heap_until(exec, in.first, in.last, algo::projected(exec, comp, proj, proj))));
};

inline constexpr auto is_heap =
    []<class Side, SizedRange R, class Proj = std::identity, class Comp = std::ranges::less>(
        const policy<Side>& exec, R&& range, Comp comp = {}, Proj proj = {}) -> bool {
  return is_heap_until(exec, range, comp, proj) == std::ranges::end(range);
};

inline constexpr auto is_partitioned = []<class Side, SizedRange R, class Pred, class Proj = std::identity>(
                                           const policy<Side>& exec, R&& range, Pred pred, Proj proj = {}) -> bool {
  const auto in = algo::whole(exec, range);
  return dpl::is_partitioned(exec, in.first, in.last, algo::projected(exec, pred, proj));
};

} // namespace falx::detail::algo::range_forms

namespace oneapi::dpl::ranges {
using falx_detail::range_forms::adjacent_find;
using falx_detail::range_forms::all_of;
using falx_detail::range_forms::any_of;
using falx_detail::range_forms::contains;
using falx_detail::range_forms::contains_subrange;
using falx_detail::range_forms::ends_with;
using falx_detail::range_forms::equal;
using falx_detail::range_forms::find;
using falx_detail::range_forms::find_end;
using falx_detail::range_forms::find_first_of;
using falx_detail::range_forms::find_if;
using falx_detail::range_forms::find_if_not;
using falx_detail::range_forms::find_last;
using falx_detail::range_forms::find_last_if;
using falx_detail::range_forms::find_last_if_not;
using falx_detail::range_forms::is_heap;
using falx_detail::range_forms::is_heap_until;
using falx_detail::range_forms::is_partitioned;
using falx_detail::range_forms::is_sorted;
using falx_detail::range_forms::is_sorted_until;
using falx_detail::range_forms::lexicographical_compare;
using falx_detail::range_forms::mismatch;
using falx_detail::range_forms::none_of;
using falx_detail::range_forms::search;
using falx_detail::range_forms::search_n;
using falx_detail::range_forms::starts_with;
} // namespace oneapi::dpl::ranges
