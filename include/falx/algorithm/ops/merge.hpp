// The algorithms on two sorted sequences.
//
// The patterns take two sequences of one type. For any others they work on indices, and the elements that those name
// are then copied. balanced_path.hpp says what the partner of an element is.
#pragma once

#include <falx/algorithm/run.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <type_traits>

namespace falx::detail::algo {

template <class It, class Projection> struct sorted_sequence {
  It first;
  std::size_t count;
  Projection project;
};

template <class Side, class It, class Projection = const std::identity>
auto read_sorted(run<Side>& r, const policy<Side>& exec, It first, It last, Projection&& projection = {}) {
  const std::size_t n = r.length(first, last);
  auto in = r.read(first, n);
  auto project = algo::callable(exec, projection);
  return sorted_sequence<decltype(in), decltype(project)>{in, n, project};
}

/// Questions about element `i` of sequence `x` and the other sequence `y`.
template <class Less> struct sorted_order {
  Less less;

  bool precedes(const auto& x, std::size_t i, const auto& y, std::size_t j) const {
    return static_cast<bool>(less(x.project(algo::at(x.first, i)), y.project(algo::at(y.first, j))));
  }

  /// Where the partner is, if there is one.
  std::size_t partner(const auto& x, std::size_t i, const auto& y) const {
    const std::size_t lower = algo::bisect(0, y.count, [&](std::size_t j) { return precedes(y, j, x, i); });
    if (i == 0 || precedes(x, i - 1, x, i)) return lower;
    return lower + i - algo::bisect(0, i, [&](std::size_t k) { return precedes(x, k, x, i); });
  }

  bool has_partner(const auto& x, std::size_t i, const auto& y) const {
    const std::size_t j = partner(x, i, y);
    return j < y.count && !precedes(x, i, y, j);
  }

  /// How much of `y` a serial algorithm has passed when it comes to the element, or with `past` when it leaves it.
  std::size_t reached(const auto& x, std::size_t i, const auto& y, bool past) const {
    const std::size_t upper = algo::bisect(0, y.count, [&](std::size_t j) { return !precedes(x, i, y, j); });
    return std::min(upper, partner(x, i, y) + (past ? 1 : 0));
  }
};

template <class Side, class Compare> auto order_by(const policy<Side>& exec, Compare& compare) {
  auto less = algo::callable(exec, compare);
  return sorted_order<decltype(less)>{less};
}

/// Indices into two sequences. Those of the second come after those of the first.
struct index_list {
  std::size_t* indices;
  std::size_t count;
};

template <class Side, class Order, class A, class B>
index_list merge_indices(run<Side>& r, const Order& order, const A& a, const B& b) {
  auto* const indices = r.template temporary<std::size_t>(a.count + b.count);
  r.template merge<std::size_t>(
      a.count, index_source{}, b.count, index_source{a.count}, indices, [=](std::size_t x, std::size_t y) {
        // The merged order itself, which has no ties.
        if ((x < a.count) == (y < a.count)) return x < y;
        return x < a.count ? !order.precedes(b, y - a.count, a, x) : order.precedes(b, x - a.count, a, y);
      });
  return {indices, a.count + b.count};
}

/// Whether a pattern can hold the elements of both sequences as one type, and compare them alike.
template <class A, class B>
concept Alike =
    std::is_same_v<value_of<decltype(A::first)>, value_of<decltype(B::first)>> &&
    std::is_same_v<decltype(A::project), decltype(B::project)> && std::is_empty_v<decltype(A::project.target)>;

/// The order of elements that are Alike.
template <class Order, class A> auto order_of_elements(const Order& order, const A& a) {
  return [less = order.less, project = a.project](auto&& x, auto&& y) {
    return static_cast<bool>(less(project(x), project(y)));
  };
}

/// Copies the first `count` elements that `list` names. With `FromBoth` false they are all of `a`.
template <bool FromBoth, class Side, class A, class B, class Out>
void gather(run<Side>& r, const A& a, const B& b, index_list list, std::size_t count, Out result) {
  r.for_each(count, [=, out = r.write(result, count)](std::size_t i) {
    const std::size_t index = list.indices[i];
    if (index < a.count)
      algo::at(out, i) = algo::at(a.first, index);
    else if constexpr (FromBoth)
      algo::at(out, i) = algo::at(b.first, index - a.count);
  });
}

template <class Side, class Order, class A, class B, class Out>
void merge_sequences(run<Side>& r, const Order& order, const A& a, const B& b, Out result) {
  const std::size_t n = a.count + b.count;
  if constexpr (Alike<A, B>) {
    r.template merge<value_of<decltype(a.first)>>(a.count, a.first, b.count, b.first, r.write(result, n),
                                                  algo::order_of_elements(order, a));
  } else {
    r.announce(result);
    algo::gather<true>(r, a, b, algo::merge_indices(r, order, a, b), n, result);
  }
}

constexpr std::size_t most_outputs(set_kind kind, std::size_t first_count, std::size_t second_count) {
  if (takes_from_both(kind)) return first_count + second_count;
  return kind == set_kind::both ? std::min(first_count, second_count) : first_count;
}

/// Gives `out` the indices of the outputs, and says how many they are.
template <set_kind Kind, class Side, class Order, class A, class B, class Out>
std::size_t set_indices(run<Side>& r, const Order& order, const A& a, const B& b, const Out& out) {
  return r.template set_operation<std::size_t, Kind>(
      a.count, index_source{}, b.count, index_source{a.count}, out, [=](std::size_t x, std::size_t y) {
        return x < a.count ? order.precedes(a, x, b, y - a.count) : order.precedes(b, x - a.count, a, y);
      });
}

template <set_kind Kind, class Side, class Order, class A, class B>
index_list set_indices(run<Side>& r, const Order& order, const A& a, const B& b) {
  const std::size_t most = most_outputs(Kind, a.count, b.count);
  auto* const indices = r.template temporary<std::size_t>(most);
  return {indices, std::min(most, algo::set_indices<Kind>(r, order, a, b, bounded_sink<std::size_t*>{indices, most}))};
}

template <set_kind Kind, class Side, class In1, class In2, class Out, class Compare>
Out set_operation(const policy<Side>& exec, In1 first1, In1 last1, In2 first2, In2 last2, Out result, Compare& compare,
                  const char* name = __builtin_FUNCTION()) {
  run r(exec, name);
  const auto a = algo::read_sorted(r, exec, first1, last1);
  const auto b = algo::read_sorted(r, exec, first2, last2);
  const auto order = algo::order_by(exec, compare);
  if constexpr (Alike<decltype(a), decltype(b)> && std::contiguous_iterator<Out> && Plain<value_of<Out>>) {
    const std::size_t room =
        std::min(most_outputs(Kind, a.count, b.count), r.room_at(std::to_address(result), sizeof(*result)));
    const std::size_t count = r.template set_operation<value_of<decltype(a.first)>, Kind>(
        a.count, a.first, b.count, b.first, bounded_sink{r.append(result, room), room},
        algo::order_of_elements(order, a));
    if (count > room)
      r.refuse("it has %zu elements to write, but room for %zu. Check that the inputs are sorted, and the length of "
               "the output.",
               count, room);
    return r.close(result, count);
  } else {
    r.announce(result);
    const index_list list = algo::set_indices<Kind>(r, order, a, b);
    algo::gather<takes_from_both(Kind)>(r, a, b, list, list.count, result);
    return algo::advanced(result, list.count);
  }
}

template <class Side, class Order, class A, class B>
bool includes_all(run<Side>& r, const Order& order, const A& a, const B& b) {
  if (b.count > a.count) return false;
  // A search for each element is less work than a walk if they are few.
  if (b.count <= a.count / std::bit_width(a.count | 1U))
    return r.find(b.count, [=](std::size_t j) { return !order.has_partner(b, j, a); }) == b.count;
  return algo::set_indices<set_kind::first_only>(r, order, b, a, discard_sink{}) == 0;
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class In1, class In2, class Out, class Compare = std::less<>>
Out merge(const falx_detail::policy<Side>& exec, In1 first1, In1 last1, In2 first2, In2 last2, Out result,
          Compare compare = {}) {
  falx_detail::run r(exec);
  const auto a = falx_detail::read_sorted(r, exec, first1, last1);
  const auto b = falx_detail::read_sorted(r, exec, first2, last2);
  falx_detail::merge_sequences(r, falx_detail::order_by(exec, compare), a, b, result);
  return falx_detail::advanced(result, a.count + b.count);
}

template <class Side, class It, class Compare = std::less<>>
void inplace_merge(const falx_detail::policy<Side>& exec, It first, It middle, It last, Compare compare = {}) {
  using T = falx_detail::value_of<It>;
  falx_detail::run r(exec);
  const std::size_t left = r.length(first, middle);
  const std::size_t right = r.length(middle, last);
  if (left == 0 || right == 0) return;
  const auto data = r.update(first, left + right);
  T* const old = r.template stash<T>(left + right, falx_detail::moving(data));
  r.template merge<T>(left, falx_detail::moving(old), right, falx_detail::moving(old + left), data,
                      falx_detail::callable(exec, compare));
}

template <class Side, class In1, class In2, class Compare = std::less<>>
bool includes(const falx_detail::policy<Side>& exec, In1 first1, In1 last1, In2 first2, In2 last2,
              Compare compare = {}) {
  falx_detail::run r(exec);
  return falx_detail::includes_all(r, falx_detail::order_by(exec, compare),
                                   falx_detail::read_sorted(r, exec, first1, last1),
                                   falx_detail::read_sorted(r, exec, first2, last2));
}

template <class Side, class In1, class In2, class Out, class Compare = std::less<>>
Out set_union(const falx_detail::policy<Side>& exec, In1 first1, In1 last1, In2 first2, In2 last2, Out result,
              Compare compare = {}) {
  return falx_detail::set_operation<falx::detail::set_kind::either>(exec, first1, last1, first2, last2, result,
                                                                    compare);
}

template <class Side, class In1, class In2, class Out, class Compare = std::less<>>
Out set_intersection(const falx_detail::policy<Side>& exec, In1 first1, In1 last1, In2 first2, In2 last2, Out result,
                     Compare compare = {}) {
  return falx_detail::set_operation<falx::detail::set_kind::both>(exec, first1, last1, first2, last2, result, compare);
}

template <class Side, class In1, class In2, class Out, class Compare = std::less<>>
Out set_difference(const falx_detail::policy<Side>& exec, In1 first1, In1 last1, In2 first2, In2 last2, Out result,
                   Compare compare = {}) {
  return falx_detail::set_operation<falx::detail::set_kind::first_only>(exec, first1, last1, first2, last2, result,
                                                                        compare);
}

template <class Side, class In1, class In2, class Out, class Compare = std::less<>>
Out set_symmetric_difference(const falx_detail::policy<Side>& exec, In1 first1, In1 last1, In2 first2, In2 last2,
                             Out result, Compare compare = {}) {
  return falx_detail::set_operation<falx::detail::set_kind::one_only>(exec, first1, last1, first2, last2, result,
                                                                      compare);
}

} // namespace oneapi::dpl

namespace std {
using dpl::includes, dpl::inplace_merge, dpl::merge, dpl::set_difference, dpl::set_intersection,
    dpl::set_symmetric_difference, dpl::set_union;
} // namespace std
