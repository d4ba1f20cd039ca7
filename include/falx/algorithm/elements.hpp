// Reads and writes the sources and sinks of pattern.hpp without copying an element, so that any type will do.
#pragma once

#include <falx/algorithm/iterator/facade.hpp>
#include <falx/algorithm/iterator/zip_reference.hpp>
#include <falx/core/config.hpp>

#include <concepts>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

/// Copying it is as good as moving it, and it needs no destruction. Tuples of numbers are among these.
template <class T>
concept Plain = std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

/// Best kept in registers, and selected without a branch.
template <class T>
concept Small = Plain<T> && sizeof(T) <= 16 && std::is_copy_assignable_v<T>;

template <class Source> FALX_DETAIL_INLINE decltype(auto) get_at(const Source& in, std::size_t index) {
  if constexpr (std::invocable<const Source&, std::size_t>)
    return in(index);
  else
    return algo::at(in, index);
}

template <class Sink, class T> FALX_DETAIL_INLINE void put_at(const Sink& out, std::size_t index, T&& value) {
  if constexpr (std::invocable<const Sink&, std::size_t, T>)
    out(index, std::forward<T>(value));
  else
    algo::at(out, index) = std::forward<T>(value);
}

template <class It> struct move_source {
  It first;
  moved<reference_of<It>> operator()(std::size_t index) const { return algo::move_at(first, index); }
};

/// A source that gives up the elements from `first` on.
template <class It> auto moving(const It& first) {
  if constexpr (Plain<value_of<It>>)
    return first;
  else
    return move_source<It>{first};
}

template <class It> struct construct_sink {
  It first;
  template <class T> void operator()(std::size_t index, T&& value) const {
    ::new (const_cast<void*>(static_cast<const void*>(std::addressof(algo::at(first, index)))))
        value_of<It>(std::forward<T>(value));
  }
};

/// Drops what would lie beyond `room` elements.
template <class It> struct bounded_sink {
  It first;
  std::size_t room;

  template <class T> FALX_DETAIL_INLINE void operator()(std::size_t index, T&& value) const {
    if (index < room) algo::at(first, index) = std::forward<T>(value);
  }
};
template <class It> bounded_sink(It, std::size_t) -> bounded_sink<It>;

/// The source whose element i is `f(inputs[i]...)`. It gives a reference only if no input is made on the fly.
template <class F, class... Inputs> auto mapped(const F& f, const Inputs&... inputs) {
  using result = decltype(f(algo::at(inputs, 0)...));
  using safe =
      std::conditional_t<(std::is_reference_v<reference_of<Inputs>> && ...), result, std::remove_cvref_t<result>>;
  return [=](std::size_t i) -> safe { return f(algo::at(inputs, i)...); };
}

/// The `count` elements of a source, last first.
template <class In> auto reversed(const In& in, std::size_t count) {
  return [=](std::size_t i) -> decltype(auto) { return algo::get_at(in, count - 1 - i); };
}

template <class It1, class It2> void swap_at(const It1& a, std::size_t i, const It2& b, std::size_t j) {
  using std::swap;
  if constexpr (requires { swap(algo::at(a, i), algo::at(b, j)); }) {
    swap(algo::at(a, i), algo::at(b, j));
  } else {
    value_of<It1> held(algo::move_at(a, i));
    algo::at(a, i) = algo::move_at(b, j);
    algo::at(b, j) = std::move(held);
  }
}

/// The source whose elements are their own indices, counted from `offset`.
struct index_source {
  std::size_t offset = 0;
  std::size_t operator()(std::size_t index) const { return offset + index; }
};

/// The first index in [begin, end) for which `is_before` is false. It is true up to there, and false from there on.
template <class IsBefore> std::size_t bisect(std::size_t begin, std::size_t end, const IsBefore& is_before) {
  while (begin < end) {
    const std::size_t middle = begin + (end - begin) / 2;
    if (is_before(middle))
      begin = middle + 1;
    else
      end = middle;
  }
  return begin;
}

/// How many of the first `outputs` elements of a merge come from the left. `right_first(i, j)` says whether element j
/// of the right sequence goes before element i of the left.
template <class RightFirst>
std::size_t merge_split(std::size_t left_count, std::size_t right_count, std::size_t outputs,
                        const RightFirst& right_first) {
  return algo::bisect(outputs > right_count ? outputs - right_count : 0, outputs < left_count ? outputs : left_count,
                      [&](std::size_t i) { return !right_first(i, outputs - i - 1); });
}

} // namespace falx::detail::algo
