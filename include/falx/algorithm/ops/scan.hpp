// The scans, and their inverse.
#pragma once

#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

/// Scans `f` of the elements, with an accumulator of type T.
template <scan_kind Kind, class T, class Side, class In, class Out, class Op, class F>
Out scan_sequence(const policy<Side>& exec, In first, In last, Out result, Op& op, F f, const std::optional<T>& init) {
  run r(exec, Kind == scan_kind::inclusive ? "inclusive_scan" : "exclusive_scan");
  const std::size_t n = r.length(first, last);
  const auto in = r.read(first, n);
  const auto out = r.write(result, n);
  if constexpr (std::is_same_v<F, std::identity>) // the patterns are fastest on plain pointers
    r.template scan<T, Kind>(n, in, out, algo::callable(exec, op), init);
  else
    r.template scan<T, Kind>(n, algo::mapped(algo::callable(exec, f), in), out, algo::callable(exec, op), init);
  return algo::advanced(result, n);
}

/// The type that holds a T by value.
template <class T> struct stored : std::type_identity<T> {};
template <class... References>
struct stored<zip_reference<References...>>
    : std::type_identity<std::tuple<typename stored<std::remove_cvref_t<References>>::type...>> {};

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class In, class Out, class Op, class F, class T>
Out transform_inclusive_scan(const falx_detail::policy<Side>& exec, In first, In last, Out result, Op op, F f, T init) {
  return falx_detail::scan_sequence<falx::detail::scan_kind::inclusive>(
      exec, first, last, result, op, std::move(f), std::optional<T>(std::in_place, std::move(init)));
}

template <class Side, class In, class Out, class Op, class F>
Out transform_inclusive_scan(const falx_detail::policy<Side>& exec, In first, In last, Out result, Op op, F f) {
  using T =
      typename falx_detail::stored<std::remove_cvref_t<std::invoke_result_t<F&, falx_detail::reference_of<In>>>>::type;
  return falx_detail::scan_sequence<falx::detail::scan_kind::inclusive, T>(exec, first, last, result, op, std::move(f),
                                                                           std::nullopt);
}

template <class Side, class In, class Out, class T, class Op, class F>
Out transform_exclusive_scan(const falx_detail::policy<Side>& exec, In first, In last, Out result, T init, Op op, F f) {
  return falx_detail::scan_sequence<falx::detail::scan_kind::exclusive>(
      exec, first, last, result, op, std::move(f), std::optional<T>(std::in_place, std::move(init)));
}

template <class Side, class In, class Out, class Op, class T>
Out inclusive_scan(const falx_detail::policy<Side>& exec, In first, In last, Out result, Op op, T init) {
  return dpl::transform_inclusive_scan(exec, first, last, result, std::move(op), std::identity{}, std::move(init));
}

template <class Side, class In, class Out, class Op = std::plus<>>
Out inclusive_scan(const falx_detail::policy<Side>& exec, In first, In last, Out result, Op op = {}) {
  return falx_detail::scan_sequence<falx::detail::scan_kind::inclusive, falx_detail::value_of<In>>(
      exec, first, last, result, op, std::identity{}, std::nullopt);
}

template <class Side, class In, class Out, class T, class Op = std::plus<>>
Out exclusive_scan(const falx_detail::policy<Side>& exec, In first, In last, Out result, T init, Op op = {}) {
  return dpl::transform_exclusive_scan(exec, first, last, result, std::move(init), std::move(op), std::identity{});
}

template <class Side, class In, class Out, class Op = std::minus<>>
Out adjacent_difference(const falx_detail::policy<Side>& exec, In first, In last, Out result, Op op = {}) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  auto in = r.read(first, n);
  const auto out = r.write(result, n);
  if constexpr (std::is_pointer_v<decltype(in)> && std::is_convertible_v<decltype(out), decltype(in)> &&
                std::is_copy_constructible_v<falx_detail::value_of<In>>) {
    if (in == out) in = r.template stash<falx_detail::value_of<In>>(n, in);
  }
  r.for_each(n, [=, minus = falx_detail::callable(exec, op)](std::size_t i) {
    if (i == 0)
      falx_detail::at(out, i) = falx_detail::at(in, i);
    else
      falx_detail::at(out, i) = minus(falx_detail::at(in, i), falx_detail::at(in, i - 1));
  });
  return falx_detail::advanced(result, n);
}

} // namespace oneapi::dpl

namespace std {
using dpl::adjacent_difference, dpl::exclusive_scan, dpl::inclusive_scan, dpl::transform_exclusive_scan,
    dpl::transform_inclusive_scan;
} // namespace std
