// The algorithms that keep some elements, or part them from the others.
#pragma once

#include <falx/algorithm/ops/reorder.hpp>
#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <functional>
#include <utility>

namespace falx::detail::algo {

/// A predicate as the `keep` of a compaction.
template <class Side, class Predicate> auto keep_if(const policy<Side>& exec, Predicate& predicate) {
  return [test = algo::callable(exec, predicate)](std::size_t, auto&& x) { return static_cast<bool>(test(x)); };
}

/// Keeps the first of each run of equal elements of `in`.
template <class It, class Same> auto keep_first_of_run(const It& in, const Same& same) {
  return [=](std::size_t i, auto&& x) { return i == 0 || !same(algo::at(in, i - 1), x); };
}

/// Leaves the rejected elements in reverse order, unless `stable`.
template <class Side, class It, class Predicate>
It partition_elements(const policy<Side>& exec, It first, It last, Predicate& predicate, bool stable) {
  run r(exec, "partition");
  const std::size_t n = r.length(first, last);
  const auto data = r.update(first, n);
  auto* const old = r.template stash<value_of<It>>(n, algo::moving(data));
  const auto from_end = [data, n](std::size_t i, auto&& x) {
    algo::at(data, n - 1 - i) = std::forward<decltype(x)>(x);
  };
  const std::size_t kept =
      r.template compact<value_of<It>>(n, algo::moving(old), algo::keep_if(exec, predicate), data, from_end);
  if (stable) algo::reverse_elements(r, algo::advanced(data, kept), n - kept);
  return algo::advanced(first, kept);
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class In, class Out, class Predicate>
Out copy_if(const falx_detail::policy<Side>& exec, In first, In last, Out result, Predicate predicate) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  return r.close(result, r.template compact<falx_detail::value_of<In>>(
                             n, r.read(first, n), falx_detail::keep_if(exec, predicate), r.append(result, n)));
}

template <class Side, class In, class Out, class Predicate>
Out remove_copy_if(const falx_detail::policy<Side>& exec, In first, In last, Out result, Predicate predicate) {
  return dpl::copy_if(exec, first, last, result, falx_detail::negated(exec, predicate));
}

template <class Side, class In, class Out, class T = falx_detail::value_of<In>>
Out remove_copy(const falx_detail::policy<Side>& exec, In first, In last, Out result, const T& value) {
  return dpl::remove_copy_if(exec, first, last, result, falx_detail::equal_to_value(exec, value));
}

template <class Side, class It, class Predicate>
It remove_if(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  using T = falx_detail::value_of<It>;
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const auto data = r.update(first, n);
  auto stays = falx_detail::negated(exec, predicate);
  T* const old = r.template stash<T>(n, falx_detail::moving(data));
  return falx_detail::advanced(
      first, r.template compact<T>(n, falx_detail::moving(old), falx_detail::keep_if(exec, stays), data));
}

template <class Side, class It, class T = falx_detail::value_of<It>>
It remove(const falx_detail::policy<Side>& exec, It first, It last, const T& value) {
  return dpl::remove_if(exec, first, last, falx_detail::equal_to_value(exec, value));
}

template <class Side, class In, class Out, class Predicate = std::equal_to<>>
Out unique_copy(const falx_detail::policy<Side>& exec, In first, In last, Out result, Predicate predicate = {}) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const auto in = r.read(first, n);
  const auto keep = falx_detail::keep_first_of_run(in, falx_detail::callable(exec, predicate));
  return r.close(result, r.template compact<falx_detail::value_of<In>>(n, in, keep, r.append(result, n)));
}

template <class Side, class It, class Predicate = std::equal_to<>>
It unique(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate = {}) {
  using T = falx_detail::value_of<It>;
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const auto data = r.update(first, n);
  bool* const marks = falx_detail::Plain<T> ? nullptr : r.template temporary<bool>(n);
  T* const old = r.template stash<T>(n, falx_detail::moving(data));
  const auto keep = falx_detail::keep_first_of_run(old, falx_detail::callable(exec, predicate));
  if constexpr (falx_detail::Plain<T>) {
    return falx_detail::advanced(first, r.template compact<T>(n, old, keep, data));
  } else { // an element cannot be compared once it has been moved
    r.assign(n, [=](std::size_t i) { return keep(i, old[i]); }, marks);
    const auto marked = [marks](std::size_t i, auto&&) { return marks[i]; };
    return falx_detail::advanced(first, r.template compact<T>(n, falx_detail::moving(old), marked, data));
  }
}

template <class Side, class In, class Out1, class Out2, class Predicate>
std::pair<Out1, Out2> partition_copy(const falx_detail::policy<Side>& exec, In first, In last, Out1 result_true,
                                     Out2 result_false, Predicate predicate) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const auto kept = r.append(result_true, n);
  const auto rejected = r.append(result_false, n);
  const std::size_t count = r.template compact<falx_detail::value_of<In>>(
      n, r.read(first, n), falx_detail::keep_if(exec, predicate), kept, rejected);
  return {r.close(result_true, count), r.close(result_false, n - count)};
}

template <class Side, class It, class Predicate>
It partition(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  return falx_detail::partition_elements(exec, first, last, predicate, false);
}

template <class Side, class It, class Predicate>
It stable_partition(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate) {
  return falx_detail::partition_elements(exec, first, last, predicate, true);
}

} // namespace oneapi::dpl

namespace std {
using dpl::copy_if, dpl::partition, dpl::partition_copy, dpl::remove, dpl::remove_copy, dpl::remove_copy_if,
    dpl::remove_if, dpl::stable_partition, dpl::unique, dpl::unique_copy;
} // namespace std
