// Binary searches for many values at once.
#pragma once

#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace falx::detail::algo {

enum class search_kind : std::uint8_t { lower, upper, present };

template <search_kind Kind, class Side, class In, class Queries, class Out, class Compare>
Out search_each(const policy<Side>& exec, In first, In last, Queries queries_first, Queries queries_last, Out result,
                Compare& compare, const char* name = __builtin_FUNCTION()) {
  run r(exec, name);
  const std::size_t n = r.length(first, last);
  const std::size_t m = r.length(queries_first, queries_last);
  const auto answer = [n, in = r.read(first, n), less = algo::callable(exec, compare)](auto&& query) {
    if constexpr (Kind == search_kind::upper) {
      return algo::bisect(0, n, [&](std::size_t i) { return !less(query, algo::at(in, i)); });
    } else {
      const std::size_t lower = algo::bisect(0, n, [&](std::size_t i) { return less(algo::at(in, i), query); });
      if constexpr (Kind == search_kind::lower)
        return lower;
      else
        return lower < n && !less(query, algo::at(in, lower));
    }
  };
  r.assign(m, algo::mapped(answer, r.read(queries_first, m)), r.write(result, m), cheap / 32);
  return algo::advanced(result, m);
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

/// Writes for each query the index of the first element that is not less.
template <class Side, class In, class Queries, class Out, class Compare = std::less<>>
Out lower_bound(const falx_detail::policy<Side>& exec, In first, In last, Queries queries_first, Queries queries_last,
                Out result, Compare compare = {}) {
  return falx_detail::search_each<falx_detail::search_kind::lower>(exec, first, last, queries_first, queries_last,
                                                                   result, compare);
}

/// Writes for each query the index of the first element that is greater.
template <class Side, class In, class Queries, class Out, class Compare = std::less<>>
Out upper_bound(const falx_detail::policy<Side>& exec, In first, In last, Queries queries_first, Queries queries_last,
                Out result, Compare compare = {}) {
  return falx_detail::search_each<falx_detail::search_kind::upper>(exec, first, last, queries_first, queries_last,
                                                                   result, compare);
}

/// Writes for each query whether there is an equivalent element.
template <class Side, class In, class Queries, class Out, class Compare = std::less<>>
Out binary_search(const falx_detail::policy<Side>& exec, In first, In last, Queries queries_first, Queries queries_last,
                  Out result, Compare compare = {}) {
  return falx_detail::search_each<falx_detail::search_kind::present>(exec, first, last, queries_first, queries_last,
                                                                     result, compare);
}

} // namespace oneapi::dpl
