// The algorithms that treat each element by itself.
#pragma once

#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <utility>

namespace oneapi::dpl {

template <class Side, class It, class F> void for_each(const falx_detail::policy<Side>& exec, It first, It last, F f) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  const auto step = [data = r.update(first, n), f = falx_detail::callable(exec, f)](std::size_t i) {
    static_cast<void>(f(falx_detail::at(data, i)));
  };
  r.for_each(n, step, falx_detail::costly);
}

template <class Side, class It, class Size, class F>
It for_each_n(const falx_detail::policy<Side>& exec, It first, Size count, F f) {
  const It last = falx_detail::advanced(first, falx_detail::clamped(count));
  dpl::for_each(exec, first, last, std::move(f));
  return last;
}

template <class Side, class In, class Size, class Out>
Out copy_n(const falx_detail::policy<Side>& exec, In first, Size count, Out result) {
  falx_detail::run r(exec, "copy");
  const std::size_t n = falx_detail::clamped(count);
  r.assign(n, r.read(first, n), r.write(result, n));
  return falx_detail::advanced(result, n);
}

template <class Side, class In, class Out>
Out copy(const falx_detail::policy<Side>& exec, In first, In last, Out result) {
  return dpl::copy_n(exec, first, falx_detail::length("copy", first, last), result);
}

template <class Side, class In, class Out>
Out move(const falx_detail::policy<Side>& exec, In first, In last, Out result) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  r.assign(n, falx_detail::moving(r.read(first, n)), r.write(result, n));
  return falx_detail::advanced(result, n);
}

template <class Side, class Out, class Size, class T = falx_detail::value_of<Out>>
Out fill_n(const falx_detail::policy<Side>& exec, Out first, Size count, const T& value) {
  falx_detail::run r(exec, "fill");
  const std::size_t n = falx_detail::clamped(count);
  r.assign(n, falx_detail::constant(exec, value), r.write(first, n));
  return falx_detail::advanced(first, n);
}

template <class Side, class Out, class T = falx_detail::value_of<Out>>
void fill(const falx_detail::policy<Side>& exec, Out first, Out last, const T& value) {
  dpl::fill_n(exec, first, falx_detail::length("fill", first, last), value);
}

template <class Side, class Out, class Size, class Generator>
Out generate_n(const falx_detail::policy<Side>& exec, Out first, Size count, Generator generator) {
  falx_detail::run r(exec, "generate");
  const std::size_t n = falx_detail::clamped(count);
  const auto next = [make = falx_detail::callable(exec, generator)](std::size_t) { return make(); };
  r.assign(n, next, r.write(first, n), falx_detail::costly);
  return falx_detail::advanced(first, n);
}

template <class Side, class Out, class Generator>
void generate(const falx_detail::policy<Side>& exec, Out first, Out last, Generator generator) {
  dpl::generate_n(exec, first, falx_detail::length("generate", first, last), std::move(generator));
}

template <class Side, class In, class Out, class F>
Out transform(const falx_detail::policy<Side>& exec, In first, In last, Out result, F f) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  r.assign(n, falx_detail::mapped(falx_detail::callable(exec, f), r.read(first, n)), r.write(result, n),
           falx_detail::costly);
  return falx_detail::advanced(result, n);
}

template <class Side, class In1, class In2, class Out, class F>
Out transform(const falx_detail::policy<Side>& exec, In1 first1, In1 last1, In2 first2, Out result, F f) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first1, last1);
  r.assign(n, falx_detail::mapped(falx_detail::callable(exec, f), r.read(first1, n), r.read(first2, n)),
           r.write(result, n), falx_detail::costly);
  return falx_detail::advanced(result, n);
}

} // namespace oneapi::dpl

namespace falx::detail::algo {

/// result[i] = f(inputs[i]...) where `predicate(inputs[i]...)` holds.
template <class Side, class Out, class F, class Predicate, class... In>
Out transform_where(const policy<Side>& exec, std::size_t n, Out result, F& f, Predicate& predicate, In... inputs) {
  run r(exec, "transform_if");
  r.for_each(n, [out = r.update(result, n), f = algo::callable(exec, f), test = algo::callable(exec, predicate),
                 ... in = r.read(inputs, n)](std::size_t i) {
    if (test(algo::at(in, i)...)) algo::at(out, i) = f(algo::at(in, i)...);
  });
  return algo::advanced(result, n);
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class In, class Out, class F, class Predicate>
Out transform_if(const falx_detail::policy<Side>& exec, In first, In last, Out result, F f, Predicate predicate) {
  return falx_detail::transform_where(exec, falx_detail::length("transform_if", first, last), result, f, predicate,
                                      first);
}

template <class Side, class In1, class In2, class Out, class F, class Predicate>
Out transform_if(const falx_detail::policy<Side>& exec, In1 first1, In1 last1, In2 first2, Out result, F f,
                 Predicate predicate) {
  const std::size_t n = falx_detail::length("transform_if", first1, last1);
  return falx_detail::transform_where(exec, n, result, f, predicate, first1, first2);
}

template <class Side, class It, class Predicate, class T = falx_detail::value_of<It>>
void replace_if(const falx_detail::policy<Side>& exec, It first, It last, Predicate predicate, const T& value) {
  dpl::for_each(exec, first, last,
                [test = falx_detail::callable(exec, predicate), fresh = falx_detail::constant(exec, value)](auto&& x) {
                  if (test(x)) x = fresh();
                });
}

template <class Side, class It, class T = falx_detail::value_of<It>>
void replace(const falx_detail::policy<Side>& exec, It first, It last, const T& old_value, const T& new_value) {
  dpl::replace_if(exec, first, last, falx_detail::equal_to_value(exec, old_value), new_value);
}

template <class Side, class In, class Out, class Predicate, class T = falx_detail::value_of<Out>>
Out replace_copy_if(const falx_detail::policy<Side>& exec, In first, In last, Out result, Predicate predicate,
                    const T& value) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first, last);
  r.for_each(n, [in = r.read(first, n), out = r.write(result, n), test = falx_detail::callable(exec, predicate),
                 fresh = falx_detail::constant(exec, value)](std::size_t i) {
    auto&& x = falx_detail::at(in, i);
    if (test(x))
      falx_detail::at(out, i) = fresh();
    else
      falx_detail::at(out, i) = x;
  });
  return falx_detail::advanced(result, n);
}

template <class Side, class In, class Out, class T = falx_detail::value_of<In>>
Out replace_copy(const falx_detail::policy<Side>& exec, In first, In last, Out result, const T& old_value,
                 const T& new_value) {
  return dpl::replace_copy_if(exec, first, last, result, falx_detail::equal_to_value(exec, old_value), new_value);
}

template <class Side, class It1, class It2>
It2 swap_ranges(const falx_detail::policy<Side>& exec, It1 first1, It1 last1, It2 first2) {
  falx_detail::run r(exec);
  const std::size_t n = r.length(first1, last1);
  r.for_each(n,
             [a = r.update(first1, n), b = r.update(first2, n)](std::size_t i) { falx_detail::swap_at(a, i, b, i); });
  return falx_detail::advanced(first2, n);
}

} // namespace oneapi::dpl

namespace std {
using dpl::copy, dpl::copy_n, dpl::fill, dpl::fill_n, dpl::for_each, dpl::for_each_n, dpl::generate, dpl::generate_n,
    dpl::move, dpl::replace, dpl::replace_copy, dpl::replace_copy_if, dpl::replace_if, dpl::swap_ranges, dpl::transform;
} // namespace std
