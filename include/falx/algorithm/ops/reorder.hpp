// The algorithms that move each element to a place that follows from its index.
#pragma once

#include <falx/algorithm/run.hpp>

#include <cstddef>

namespace falx::detail::algo {

template <class Side, class It> void reverse_elements(run<Side>& r, const It& data, std::size_t n) {
  r.for_each(n / 2, [=](std::size_t i) { algo::swap_at(data, i, data, n - 1 - i); });
}

/// Element i is in[(i + shift) % n].
template <class In> auto rotated(const In& in, std::size_t n, std::size_t shift) {
  return [=](std::size_t i) -> decltype(auto) { return algo::get_at(in, i < n - shift ? i + shift : i - (n - shift)); };
}

/// Moves `count` of the `n` elements from index `from` to index `to`.
template <class Side, class It>
void shift(run<Side>& r, It first, std::size_t n, std::size_t from, std::size_t to, std::size_t count) {
  const auto data = r.update(first, n);
  r.assign(count, algo::moving(r.template stash<value_of<It>>(count, algo::moving(algo::advanced(data, from)))),
           algo::advanced(data, to));
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class It> void reverse(const falx_detail::policy<Side>& exec, It first, It last) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  falx_detail::reverse_elements(r, r.update(first, n), n);
}

template <class Side, class In, class Out>
Out reverse_copy(const falx_detail::policy<Side>& exec, In first, In last, Out result) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  r.assign(n, falx_detail::reversed(r.read(first, n), n), r.write(result, n));
  return falx_detail::advanced(result, n);
}

template <class Side, class It> It rotate(const falx_detail::policy<Side>& exec, It first, It middle, It last) {
  falx_detail::run r(exec);
  const std::size_t shift = r.length(first, middle);
  const std::size_t n = shift + r.length(middle, last);
  if (shift != 0 && shift != n) {
    const auto data = r.update(first, n);
    auto* const old = r.template stash<falx_detail::value_of<It>>(n, falx_detail::moving(data));
    r.assign(n, falx_detail::rotated(falx_detail::moving(old), n, shift), data);
  }
  return falx_detail::advanced(first, n - shift);
}

template <class Side, class In, class Out>
Out rotate_copy(const falx_detail::policy<Side>& exec, In first, In middle, In last, Out result) {
  falx_detail::run r(exec);
  const std::size_t shift = r.length(first, middle);
  const std::size_t n = shift + r.length(middle, last);
  r.assign(n, falx_detail::rotated(r.read(first, n), n, shift), r.write(result, n));
  return falx_detail::advanced(result, n);
}

template <class Side, class It>
It shift_left(const falx_detail::policy<Side>& exec, It first, It last, falx_detail::difference_of<It> distance) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const std::size_t by = falx_detail::clamped(distance);
  if (by >= n) return first;
  if (by != 0) falx_detail::shift(r, first, n, by, 0, n - by);
  return falx_detail::advanced(first, n - by);
}

template <class Side, class It>
It shift_right(const falx_detail::policy<Side>& exec, It first, It last, falx_detail::difference_of<It> distance) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const std::size_t by = falx_detail::clamped(distance);
  if (by >= n) return last;
  if (by != 0) falx_detail::shift(r, first, n, 0, by, n - by);
  return falx_detail::advanced(first, by);
}

} // namespace oneapi::dpl

namespace std {
using dpl::reverse, dpl::reverse_copy, dpl::rotate, dpl::rotate_copy, dpl::shift_left, dpl::shift_right;
} // namespace std
