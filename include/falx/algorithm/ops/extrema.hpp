// The other reductions: counts, and the places of the least and the greatest element.
#pragma once

#include <falx/algorithm/ops/reduce.hpp>
#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

namespace falx::detail::algo {

/// An element that may be the answer. A small one carries its value, to save loading it again.
template <class T> struct candidate {
  std::size_t index;

  template <class It> static candidate of(const It&, std::size_t i) { return {i}; }
  template <class It> decltype(auto) get(const It& in) { return algo::at(in, index); }
};

template <Small T> struct candidate<T> {
  std::size_t index;
  T value;

  template <class It> static candidate of(const It& in, std::size_t i) { return {i, static_cast<T>(algo::at(in, i))}; }
  template <class It> T& get(const It&) { return value; }
};

/// Of two candidates in either order, keeps the earlier unless `displaces(later, earlier)`.
template <class It, class Displaces> struct choose {
  using type = candidate<value_of<It>>;
  It in;
  Displaces displaces;

  FALX_DETAIL_INLINE type operator()(type a, type b) const {
    if (a.index < b.index) return displaces(b.get(in), a.get(in)) ? b : a;
    return displaces(a.get(in), b.get(in)) ? a : b;
  }
};

template <class Side, class It, class Displaces>
It best_element(const policy<Side>& exec, const char* name, It first, It last, const Displaces& displaces) {
  run r(exec, name);
  const std::size_t n = r.length(first, last);
  if (n < 2) return first;
  auto in = r.read(first, n);
  using T = candidate<value_of<decltype(in)>>;
  const auto best = r.template reduce<T>(
      n, [in](std::size_t i) { return T::of(in, i); }, choose<decltype(in), Displaces>{in, displaces}, std::nullopt);
  r.wait();
  return algo::advanced(first, best.take().index);
}

template <class T> struct extremes {
  T least;
  T greatest;
};

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class It, class Predicate>
falx_detail::difference_of<It> count_if(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  const auto one_if = [test = falx_detail::callable(exec, predicate)](auto&& x) -> std::size_t {
    return test(x) ? 1 : 0;
  };
  return static_cast<falx_detail::difference_of<It>>(
      dpl::transform_reduce(exec, first, last, std::size_t{0}, std::plus<>{}, one_if));
}

template <class Side, class It, class T = falx_detail::value_of<It>>
falx_detail::difference_of<It> count(const falx_detail::policy<Side>& exec, It first, It last, const T& value) {
  return dpl::count_if(exec, first, last, falx_detail::equal_to_value(exec, value));
}

template <class Side, class It, class Compare = std::less<>>
It min_element(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  return falx_detail::best_element(exec, "min_element", first, last, falx_detail::callable(exec, compare));
}

template <class Side, class It, class Compare = std::less<>>
It max_element(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  return falx_detail::best_element(exec, "max_element", first, last, falx_detail::flipped(exec, compare));
}

template <class Side, class It, class Compare = std::less<>>
std::pair<It, It> minmax_element(const falx_detail::policy<Side>& exec, It first, It last, Compare compare = {}) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  if (n < 2) return {first, first};
  auto in = r.read(first, n);
  auto less = falx_detail::callable(exec, compare);
  auto not_less = falx_detail::negated(exec, compare);
  using one = falx_detail::candidate<falx_detail::value_of<decltype(in)>>;
  using both = falx_detail::extremes<one>;
  const auto element = [in](std::size_t i) {
    const one only = one::of(in, i);
    return both{only, only};
  };
  const auto widen = [lower = falx_detail::choose<decltype(in), decltype(less)>{in, less},
                      higher = falx_detail::choose<decltype(in), decltype(not_less)>{in, not_less}](const both& a,
                                                                                                    const both& b) {
    return both{lower(a.least, b.least), higher(a.greatest, b.greatest)};
  };
  const auto result = r.template reduce<both>(n, element, widen, std::nullopt);
  r.wait();
  const both found = result.take();
  return {falx_detail::advanced(first, found.least.index), falx_detail::advanced(first, found.greatest.index)};
}

} // namespace oneapi::dpl

namespace std {
using dpl::count, dpl::count_if, dpl::max_element, dpl::min_element, dpl::minmax_element;
} // namespace std
