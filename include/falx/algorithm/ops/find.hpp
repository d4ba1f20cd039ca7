// The algorithms that look for the first index at which something holds.
#pragma once

#include <falx/algorithm/run.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

namespace falx::detail::algo {

/// The start of the first occurrence of one sequence in another, or of the last.
template <class Side, class It1, class It2, class Predicate>
It1 find_sequence(run<Side>& r, It1 first1, It1 last1, It2 first2, It2 last2, const Predicate& same, bool last) {
  const std::size_t n = r.length(first1, last1);
  const std::size_t m = r.length(first2, last2);
  if (m == 0) return last ? last1 : first1;
  if (m > n) return last1;
  const std::size_t starts = n - m + 1;
  const std::size_t found = r.find(starts, [=, text = r.read(first1, n), word = r.read(first2, m)](std::size_t i) {
    const std::size_t start = last ? starts - 1 - i : i;
    for (std::size_t j = 0; j < m; ++j)
      if (!same(algo::at(text, start + j), algo::at(word, j))) return false;
    return true;
  });
  return found == starts ? last1 : algo::advanced(first1, last ? starts - 1 - found : found);
}

/// The first i > 0 for which `test(first[other(i)], first[i])` holds, or n.
template <class Side, class It, class Other, class Test>
std::size_t find_pair(run<Side>& r, It first, std::size_t n, Other other, const Test& test) {
  if (n < 2) return n;
  return 1 + r.find(n - 1, [=, in = r.read(first, n)](std::size_t i) {
    return static_cast<bool>(test(algo::at(in, other(i + 1)), algo::at(in, i + 1)));
  });
}

struct previous_index {
  std::size_t operator()(std::size_t i) const { return i - 1; }
};

struct parent_index {
  std::size_t operator()(std::size_t i) const { return (i - 1) / 2; }
};

template <class Side, class It1, class It2, class Predicate>
std::size_t common_prefix(const policy<Side>& exec, It1 first1, It2 first2, std::size_t n, Predicate& same) {
  run r(exec, "mismatch");
  return r.find(n, algo::mapped(algo::negated(exec, same), r.read(first1, n), r.read(first2, n)));
}

/// `less` takes an element of the first sequence and one of the second, and `greater` takes them in the same order.
template <class Side, class It1, class It2, class Less, class Greater>
bool precedes_lexically(run<Side>& r, It1 first1, It1 last1, It2 first2, It2 last2, const Less& less,
                        const Greater& greater) {
  const std::size_t n1 = r.length(first1, last1);
  const std::size_t n2 = r.length(first2, last2);
  const std::size_t n = std::min(n1, n2);
  // The even indices ask "less?" and the odd ones "greater?", so one search gives the place and the answer.
  const std::size_t found = r.find(2 * n, [=, a = r.read(first1, n), b = r.read(first2, n)](std::size_t k) {
    return k % 2 == 0 ? static_cast<bool>(less(algo::at(a, k / 2), algo::at(b, k / 2)))
                      : static_cast<bool>(greater(algo::at(a, k / 2), algo::at(b, k / 2)));
  });
  return found == 2 * n ? n1 < n2 : found % 2 == 0;
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class It, class Predicate>
It find_if(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  return falx_detail::advanced(
      first, r.find(n, falx_detail::mapped(falx_detail::callable(exec, predicate), r.read(first, n))));
}

template <class Side, class It, class Predicate>
It find_if_not(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  return dpl::find_if(exec, first, last, falx_detail::negated(exec, predicate));
}

template <class Side, class It, class T = falx_detail::value_of<It>>
It find(const falx_detail::policy<Side>& exec, It first, It last, const T& value) {
  return dpl::find_if(exec, first, last, falx_detail::equal_to_value(exec, value));
}

template <class Side, class It, class Predicate>
bool any_of(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  return dpl::find_if(exec, first, last, std::move(predicate)) != last;
}

template <class Side, class It, class Predicate>
bool none_of(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  return !dpl::any_of(exec, first, last, std::move(predicate));
}

template <class Side, class It, class Predicate>
bool all_of(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  return dpl::find_if_not(exec, first, last, std::move(predicate)) == last;
}

template <class Side, class It1, class It2, class Predicate = std::equal_to<>>
It1 find_first_of(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, It2 last2,
                  Predicate predicate = {}) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first1, last1);
  const std::size_t m = r.length(first2, last2);
  const auto is_wanted = [m, in = r.read(first1, n), wanted = r.read(first2, m),
                          same = falx_detail::callable(exec, predicate)](std::size_t i) {
    for (std::size_t j = 0; j < m; ++j)
      if (same(falx_detail::at(in, i), falx_detail::at(wanted, j))) return true;
    return false;
  };
  return falx_detail::advanced(first1, r.find(n, is_wanted));
}

template <class Side, class It1, class It2, class Predicate = std::equal_to<>>
It1 search(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, It2 last2,
           Predicate predicate = {}) {
  falx_detail::run r(exec);
  return falx_detail::find_sequence(r, first1, last1, first2, last2, falx_detail::callable(exec, predicate), false);
}

template <class Side, class It1, class It2, class Predicate = std::equal_to<>>
It1 find_end(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, It2 last2,
             Predicate predicate = {}) {
  falx_detail::run r(exec);
  return falx_detail::find_sequence(r, first1, last1, first2, last2, falx_detail::callable(exec, predicate), true);
}

template <class Side, class It, class Size, class T = falx_detail::value_of<It>, class Predicate = std::equal_to<>>
It search_n(const falx_detail::policy<Side>& exec, It first, It last, Size count, const T& value,
            Predicate predicate = {}) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const std::size_t m = falx_detail::clamped(count);
  if (m == 0 || m > n) return m == 0 ? first : last;
  const auto starts_run = [m, in = r.read(first, n), wanted = falx_detail::constant(exec, value),
                           same = falx_detail::callable(exec, predicate)](std::size_t i) {
    if (i != 0 && same(falx_detail::at(in, i - 1), wanted())) return false; // so each run is walked once
    for (std::size_t j = i; j < i + m; ++j)
      if (!same(falx_detail::at(in, j), wanted())) return false;
    return true;
  };
  const std::size_t found = r.find(n - m + 1, starts_run);
  return found > n - m ? last : falx_detail::advanced(first, found);
}

template <class Side, class It, class Predicate = std::equal_to<>>
It adjacent_find(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate = {}) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const std::size_t second =
      falx_detail::find_pair(r, first, n, falx_detail::previous_index{}, falx_detail::callable(exec, predicate));
  return second == n ? last : falx_detail::advanced(first, second - 1);
}

template <class Side, class It, class Compare = std::less<>>
It is_sorted_until(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  falx_detail::run r(exec);
  return falx_detail::advanced(first,
                               falx_detail::find_pair(r, first, r.length(first, last), falx_detail::previous_index{},
                                                      falx_detail::flipped(exec, compare)));
}

template <class Side, class It, class Compare = std::less<>>
bool is_sorted(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  return dpl::is_sorted_until(exec, first, last, std::move(compare)) == last;
}

template <class Side, class It, class Compare = std::less<>>
It is_heap_until(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  falx_detail::run r(exec);
  return falx_detail::advanced(first,
                               falx_detail::find_pair(r, first, r.length(first, last), falx_detail::parent_index{},
                                                      falx_detail::callable(exec, compare)));
}

template <class Side, class It, class Compare = std::less<>>
bool is_heap(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  return dpl::is_heap_until(exec, first, last, std::move(compare)) == last;
}

template <class Side, class It, class Predicate>
bool is_partitioned(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  const auto rises = [test = falx_detail::callable(exec, predicate)](auto&& a, auto&& b) {
    return !test(a) && test(b);
  };
  return dpl::adjacent_find(exec, first, last, rises) == last;
}

template <class Side, class It1, class It2, class Predicate = std::equal_to<>>
std::pair<It1, It2> mismatch(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2,
                             Predicate predicate = {}) {
  const std::size_t n = falx_detail::length("mismatch", first1, last1);
  const std::size_t same = falx_detail::common_prefix(exec, first1, first2, n, predicate);
  return {falx_detail::advanced(first1, same), falx_detail::advanced(first2, same)};
}

template <class Side, class It1, class It2, class Predicate = std::equal_to<>>
std::pair<It1, It2> mismatch(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, It2 last2,
                             Predicate predicate = {}) {
  const std::size_t n =
      std::min(falx_detail::length("mismatch", first1, last1), falx_detail::length("mismatch", first2, last2));
  const std::size_t same = falx_detail::common_prefix(exec, first1, first2, n, predicate);
  return {falx_detail::advanced(first1, same), falx_detail::advanced(first2, same)};
}

template <class Side, class It1, class It2, class Predicate = std::equal_to<>>
bool equal(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, Predicate predicate = {}) {
  const std::size_t n = falx_detail::length("equal", first1, last1);
  return falx_detail::common_prefix(exec, first1, first2, n, predicate) == n;
}

template <class Side, class It1, class It2, class Predicate = std::equal_to<>>
bool equal(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, It2 last2,
           Predicate predicate = {}) {
  const std::size_t n = falx_detail::length("equal", first1, last1);
  return n == falx_detail::length("equal", first2, last2) &&
         falx_detail::common_prefix(exec, first1, first2, n, predicate) == n;
}

template <class Side, class It1, class It2, class Compare = std::less<>>
bool lexicographical_compare(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, It2 last2,
                             Compare compare = {}) {
  falx_detail::run r(exec);
  return falx_detail::precedes_lexically(r, first1, last1, first2, last2, falx_detail::callable(exec, compare),
                                         falx_detail::flipped(exec, compare));
}

} // namespace oneapi::dpl

namespace std {
using dpl::adjacent_find, dpl::all_of, dpl::any_of, dpl::equal, dpl::find, dpl::find_end, dpl::find_first_of,
    dpl::find_if, dpl::find_if_not, dpl::is_heap, dpl::is_heap_until, dpl::is_partitioned, dpl::is_sorted,
    dpl::is_sorted_until, dpl::lexicographical_compare, dpl::mismatch, dpl::none_of, dpl::search, dpl::search_n;
} // namespace std
