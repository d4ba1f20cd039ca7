// for_loop of the Parallelism TS 2, with its reductions and inductions. It takes the host policies, or none.
#pragma once

#include <falx/algorithm/run.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace falx::detail::algo::loop {

// Each block of iterations has a `start()` of each clause, from which `argument()` makes what the body gets. At the
// end `absorb()` sees those in order.

template <class T, class Op> struct reduction_clause {
  T* variable;
  T identity;
  Op op;

  T start(bool is_first) const { return is_first ? *variable : identity; }
  static T& argument(T& accumulator, std::size_t) { return accumulator; }
  void absorb(T& accumulator, bool is_first, std::size_t) {
    *variable = is_first ? std::move(accumulator) : static_cast<T>(op(*variable, accumulator));
  }
};

template <class T, class Stride> struct induction_clause {
  T* variable; ///< null if the final value is not wanted
  T initial;
  Stride stride;

  static bool start(bool) { return false; }
  T argument(bool, std::size_t step) const {
    if constexpr (std::is_floating_point_v<T>)
      return initial + (static_cast<T>(step) * static_cast<T>(stride));
    else
      return static_cast<T>(initial + (static_cast<std::ptrdiff_t>(step) * stride));
  }
  void absorb(bool, bool is_first, std::size_t steps) {
    if (variable != nullptr && is_first) *variable = argument(false, steps);
  }
};

template <class I>
concept Index = std::integral<I> ||
                std::derived_from<typename std::iterator_traits<I>::iterator_category, std::forward_iterator_tag> ||
                std::forward_iterator<I>;

template <Index I> I stepped(I index, std::ptrdiff_t distance) {
  if constexpr (std::integral<I>) {
    return static_cast<I>(static_cast<std::size_t>(index) + static_cast<std::size_t>(distance));
  } else if constexpr (RandomAccess<I>) {
    return index + static_cast<difference_of<I>>(distance);
  } else {
    std::advance(index, distance);
    return index;
  }
}

template <Index I> std::size_t steps_between(I from, I to, std::ptrdiff_t stride) {
  if (stride == 0) fail(sycl::errc::invalid, "dpl::for_loop_strided: the stride is 0, so the loop would never end.");
  if (stride < 0) std::swap(from, to);
  const std::size_t step = stride < 0 ? 0 - static_cast<std::size_t>(stride) : static_cast<std::size_t>(stride);
  if constexpr (std::integral<I>)
    return from < to ? ceil_div(static_cast<std::size_t>(to) - static_cast<std::size_t>(from), step) : 0;
  else if constexpr (RandomAccess<I>)
    return ceil_div(clamped(to - from), step);
  else
    return ceil_div(clamped(std::distance(from, to)), step);
}

template <Index I, class Body, class... Clauses>
void run_blocks(const policy<host_side>& exec, I first, std::size_t steps, std::ptrdiff_t stride, Body& body,
                Clauses... clauses) {
  if (steps == 0) return;
  const cpu::workers team(side_of(exec).parallel && (std::integral<I> || RandomAccess<I>));
  // The blocks depend on the number of steps alone, and so does the rounding of a parallel reduction.
  const cpu::blocks parts{steps, team.size() == 1 ? steps : ceil_div(steps, 256)};
  using own_values = std::tuple<decltype(clauses.start(true))...>;
  std::vector<std::optional<own_values>> results(parts.number());
  team.each(parts.number(), [&](std::size_t block) {
    own_values own(clauses.start(block == 0)...);
    std::apply(
        [&](auto&... values) {
          I index =
              loop::stepped(first, static_cast<std::ptrdiff_t>(parts.begin(block) * static_cast<std::size_t>(stride)));
          for (std::size_t step = parts.begin(block), end = parts.end(block);; index = loop::stepped(index, stride)) {
            static_cast<void>(body(I(index), clauses.argument(values, step)...));
            if (++step == end) break; // before the step, which may take an iterator out of its sequence
          }
        },
        own);
    results[block].emplace(std::move(own));
  });
  for (std::size_t block = 0; block < results.size(); ++block)
    std::apply([&](auto&... values) { (clauses.absorb(values, block == 0, steps), ...); }, *results[block]);
}

/// The body is the last of `rest`.
template <Index I, class... Rest>
void run_loop(const policy<host_side>& exec, I first, std::size_t steps, std::ptrdiff_t stride, Rest&... rest) {
  static_assert(sizeof...(Rest) != 0, "a for_loop needs a function as its last argument");
  const auto all = std::tie(rest...);
  [&]<std::size_t... Clause>(std::index_sequence<Clause...>) {
    loop::run_blocks(exec, first, steps, stride, std::get<sizeof...(Clause)>(all), std::get<Clause>(all)...);
  }(std::make_index_sequence<sizeof...(Rest) - 1>{});
}

namespace names {

template <class T, class Op>
reduction_clause<T, Op> reduction(T& variable, const std::type_identity_t<T>& identity, Op op) {
  return {std::addressof(variable), identity, std::move(op)};
}

template <class T> auto reduction_plus(T& variable) { return names::reduction(variable, T(), std::plus<>{}); }
template <class T> auto reduction_multiplies(T& variable) {
  return names::reduction(variable, T(1), std::multiplies<>{});
}
template <class T> auto reduction_bit_and(T& variable) {
  return names::reduction(variable, static_cast<T>(~T()), std::bit_and<>{});
}
template <class T> auto reduction_bit_or(T& variable) { return names::reduction(variable, T(), std::bit_or<>{}); }
template <class T> auto reduction_bit_xor(T& variable) { return names::reduction(variable, T(), std::bit_xor<>{}); }
template <class T> auto reduction_min(T& variable) {
  return names::reduction(variable, variable, [](const T& a, const T& b) { return std::min(a, b); });
}
template <class T> auto reduction_max(T& variable) {
  return names::reduction(variable, variable, [](const T& a, const T& b) { return std::max(a, b); });
}

/// A variable that is neither const nor a temporary gets its value after the last step.
template <class T, class Stride = std::ptrdiff_t>
induction_clause<std::remove_cvref_t<T>, Stride> induction(T&& variable, Stride stride = 1) {
  if constexpr (std::is_same_v<T, std::remove_cvref_t<T>&>)
    return {std::addressof(variable), variable, stride};
  else
    return {nullptr, std::forward<T>(variable), stride};
}

template <Index I, std::integral Size, std::integral Stride, class... Rest>
void for_loop_n_strided(const policy<host_side>& exec, I start, Size n, Stride stride, Rest&&... rest) {
  loop::run_loop(exec, start, clamped(n), static_cast<std::ptrdiff_t>(stride), rest...);
}

template <Index I, std::integral Stride, class... Rest>
void for_loop_strided(const policy<host_side>& exec, std::type_identity_t<I> start, I finish, Stride stride,
                      Rest&&... rest) {
  names::for_loop_n_strided(exec, start, loop::steps_between(start, finish, static_cast<std::ptrdiff_t>(stride)),
                            stride, rest...);
}

template <Index I, std::integral Size, class... Rest>
void for_loop_n(const policy<host_side>& exec, I start, Size n, Rest&&... rest) {
  names::for_loop_n_strided(exec, start, n, 1, rest...);
}

template <Index I, class... Rest>
void for_loop(const policy<host_side>& exec, std::type_identity_t<I> start, I finish, Rest&&... rest) {
  names::for_loop_strided(exec, start, finish, 1, rest...);
}

template <Index I, class... Rest> void for_loop_n_strided(I start, Rest&&... rest) {
  names::for_loop_n_strided(dpl::execution::seq, start, rest...);
}
template <Index I, class... Rest> void for_loop_strided(I start, Rest&&... rest) {
  names::for_loop_strided(dpl::execution::seq, start, rest...);
}
template <Index I, class... Rest> void for_loop_n(I start, Rest&&... rest) {
  names::for_loop_n(dpl::execution::seq, start, rest...);
}
template <Index I, class... Rest> void for_loop(I start, Rest&&... rest) {
  names::for_loop(dpl::execution::seq, start, rest...);
}

} // namespace names
} // namespace falx::detail::algo::loop

namespace oneapi::dpl::experimental {
using namespace falx_detail::loop::names;
} // namespace oneapi::dpl::experimental

namespace std::experimental {
using namespace ::falx::detail::algo::loop::names;
} // namespace std::experimental
