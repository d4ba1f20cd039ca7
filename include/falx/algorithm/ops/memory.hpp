// The algorithms that begin and end the lives of elements.
#pragma once

#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

namespace falx::detail::algo {

/// Calls `act` with the address of each of `n` elements.
template <class Side, class It, class Act>
It for_each_address(const policy<Side>& exec, const char* name, It first, std::size_t n, Act act) {
  run r(exec, name);
  r.for_each(n, [data = r.update(first, n), act](std::size_t i) { act(std::addressof(algo::at(data, i))); });
  return algo::advanced(first, n);
}

template <class Side, class In, class Out> Out construct_from(run<Side>& r, std::size_t n, const In& in, Out result) {
  auto out = r.write(result, n);
  r.assign(n, in, construct_sink<decltype(out)>{out});
  return algo::advanced(result, n);
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class In, class Size, class Out>
Out uninitialized_copy_n(const falx_detail::policy<Side>& exec, In first, Size count, Out result) {
  falx_detail::run r(exec);
  const std::size_t n = falx_detail::clamped(count);
  return falx_detail::construct_from(r, n, r.read(first, n), result);
}

template <class Side, class In, class Out>
Out uninitialized_copy(const falx_detail::policy<Side>& exec, In first, In last, Out result) {
  return dpl::uninitialized_copy_n(exec, first, falx_detail::length("uninitialized_copy", first, last), result);
}

template <class Side, class In, class Size, class Out>
Out uninitialized_move_n(const falx_detail::policy<Side>& exec, In first, Size count, Out result) {
  falx_detail::run r(exec);
  const std::size_t n = falx_detail::clamped(count);
  return falx_detail::construct_from(r, n, falx_detail::moving(r.read(first, n)), result);
}

template <class Side, class In, class Out>
Out uninitialized_move(const falx_detail::policy<Side>& exec, In first, In last, Out result) {
  return dpl::uninitialized_move_n(exec, first, falx_detail::length("uninitialized_move", first, last), result);
}

template <class Side, class Out, class Size, class T = falx_detail::value_of<Out>>
Out uninitialized_fill_n(const falx_detail::policy<Side>& exec, Out first, Size count, const T& value) {
  falx_detail::run r(exec);
  return falx_detail::construct_from(r, falx_detail::clamped(count), falx_detail::constant(exec, value), first);
}

template <class Side, class Out, class T = falx_detail::value_of<Out>>
void uninitialized_fill(const falx_detail::policy<Side>& exec, Out first, Out last, const T& value) {
  dpl::uninitialized_fill_n(exec, first, falx_detail::length("uninitialized_fill", first, last), value);
}

template <class Side, class It, class Size>
It uninitialized_default_construct_n([[maybe_unused]] const falx_detail::policy<Side>& exec, It first, Size count) {
  using T = falx_detail::value_of<It>;
  if constexpr (std::is_trivially_default_constructible_v<T>)
    return falx_detail::advanced(first, falx_detail::clamped(count));
  else
    return falx_detail::for_each_address(exec, "uninitialized_default_construct", first, falx_detail::clamped(count),
                                         [](T* place) { ::new (static_cast<void*>(place)) T; });
}

template <class Side, class It>
void uninitialized_default_construct(const falx_detail::policy<Side>& exec, It first, It last) {
  dpl::uninitialized_default_construct_n(exec, first,
                                         falx_detail::length("uninitialized_default_construct", first, last));
}

template <class Side, class It, class Size>
It uninitialized_value_construct_n(const falx_detail::policy<Side>& exec, It first, Size count) {
  using T = falx_detail::value_of<It>;
  return falx_detail::for_each_address(exec, "uninitialized_value_construct", first, falx_detail::clamped(count),
                                       [](T* place) { ::new (static_cast<void*>(place)) T(); });
}

template <class Side, class It>
void uninitialized_value_construct(const falx_detail::policy<Side>& exec, It first, It last) {
  dpl::uninitialized_value_construct_n(exec, first, falx_detail::length("uninitialized_value_construct", first, last));
}

template <class Side, class It, class Size>
It destroy_n([[maybe_unused]] const falx_detail::policy<Side>& exec, It first, Size count) {
  using T = falx_detail::value_of<It>;
  if constexpr (std::is_trivially_destructible_v<T>)
    return falx_detail::advanced(first, falx_detail::clamped(count));
  else
    return falx_detail::for_each_address(exec, "destroy", first, falx_detail::clamped(count),
                                         [](T* place) { std::destroy_at(place); });
}

template <class Side, class It> void destroy(const falx_detail::policy<Side>& exec, It first, It last) {
  dpl::destroy_n(exec, first, falx_detail::length("destroy", first, last));
}

} // namespace oneapi::dpl

namespace std {
using dpl::destroy, dpl::destroy_n, dpl::uninitialized_copy, dpl::uninitialized_copy_n,
    dpl::uninitialized_default_construct, dpl::uninitialized_default_construct_n, dpl::uninitialized_fill,
    dpl::uninitialized_fill_n, dpl::uninitialized_move, dpl::uninitialized_move_n, dpl::uninitialized_value_construct,
    dpl::uninitialized_value_construct_n;
} // namespace std
