// reduce and transform_reduce.
#pragma once

#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

namespace falx::detail::algo {

// These have the arguments of the public forms, so that the asynchronous forms can pass theirs on.

template <class Side, class It, class T, class Op, class F>
pending<T> start_transform_reduce(const policy<Side>& exec, It first, It last, T init, Op op, F f) {
  run r(exec, "reduce");
  const std::size_t n = r.length(first, last);
  return r.reduce(n, algo::mapped(algo::callable(exec, f), r.read(first, n)), algo::callable(exec, op),
                  std::optional<T>(std::in_place, std::move(init)));
}

template <class Side, class It1, class It2, class T, class Op, class F>
pending<T> start_transform_reduce(const policy<Side>& exec, It1 first1, It1 last1, It2 first2, T init, Op op, F f) {
  run r(exec, "transform_reduce");
  const std::size_t n = r.length(first1, last1);
  return r.reduce(n, algo::mapped(algo::callable(exec, f), r.read(first1, n), r.read(first2, n)),
                  algo::callable(exec, op), std::optional<T>(std::in_place, std::move(init)));
}

template <class Side, class It1, class It2, class T>
pending<T> start_transform_reduce(const policy<Side>& exec, It1 first1, It1 last1, It2 first2, T init) {
  return algo::start_transform_reduce(exec, first1, last1, first2, std::move(init), std::plus<>{}, std::multiplies<>{});
}

template <class Side, class It, class T = value_of<It>, class Op = std::plus<>>
pending<T> start_reduce(const policy<Side>& exec, It first, It last, T init = T(), Op op = {}) {
  return algo::start_transform_reduce(exec, first, last, std::move(init), std::move(op), std::identity{});
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class It, class T = falx_detail::value_of<It>, class Op = std::plus<>>
T reduce(const falx_detail::policy<Side>& exec, It first, It last, T init = T(), Op op = {}) {
  return falx_detail::start_reduce(exec, first, last, std::move(init), std::move(op)).take();
}

template <class Side, class It, class T, class Op, class F>
T transform_reduce(const falx_detail::policy<Side>& exec, It first, It last, T init, Op op, F f) {
  return falx_detail::start_transform_reduce(exec, first, last, std::move(init), std::move(op), std::move(f)).take();
}

template <class Side, class It1, class It2, class T, class Op, class F>
T transform_reduce(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, T init, Op op, F f) {
  return falx_detail::start_transform_reduce(exec, first1, last1, first2, std::move(init), std::move(op), std::move(f))
      .take();
}

template <class Side, class It1, class It2, class T>
T transform_reduce(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2, T init) {
  return falx_detail::start_transform_reduce(exec, first1, last1, first2, std::move(init)).take();
}

} // namespace oneapi::dpl

namespace std {
using dpl::reduce, dpl::transform_reduce;
} // namespace std
