// Scans and reductions of each run of equal keys. All are one scan, whose operator starts afresh at a mark.
#pragma once

#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

/// The sum of the elements from the last mark on, and the number of marks; a narrow `Count` only says whether any.
template <class T, class Count> struct marked {
  T value;
  Count marks;
};

template <class Op> struct restart_at_marks {
  Op op;

  template <class T, class Count>
  FALX_DETAIL_INLINE marked<T, Count> operator()(marked<T, Count> left, marked<T, Count> right) const {
    const Count marks = std::is_same_v<Count, std::size_t> ? left.marks + right.marks : left.marks | right.marks;
    if (right.marks != 0) return {std::move(right.value), marks};
    return {static_cast<T>(op(left.value, right.value)), marks};
  }
};

template <class Keys, class Same> struct segments {
  Keys keys;
  Same same;
  std::size_t count;

  bool starts_at(std::size_t i) const { return i == 0 || !same(algo::at(keys, i - 1), algo::at(keys, i)); }
  bool ends_at(std::size_t i) const { return i + 1 == count || starts_at(i + 1); }
};

template <class Side, class Keys, class Predicate>
auto segments_of(run<Side>& r, const policy<Side>& exec, Keys first, Keys last, Predicate& predicate) {
  const std::size_t n = r.length(first, last);
  auto keys = r.read(first, n);
  auto same = algo::callable(exec, predicate);
  return segments<decltype(keys), decltype(same)>{keys, same, n};
}

template <scan_kind Kind, class T, class Side, class In, class Out, class Op>
void scan_marked(run<Side>& r, std::size_t n, const In& in, const Out& out, const Op& op,
                 const std::optional<T>& init) {
  r.template scan<T, Kind>(
      n, in, [out](std::size_t i, const T& sum) { algo::at(out, i) = sum.value; }, restart_at_marks<Op>{op}, init);
}

/// An initial 0 does not make a scan of floats one of integers, and an initial 0LL makes one of ints wider.
template <class Value, class Init>
using segment_accumulator = typename std::conditional_t<std::is_arithmetic_v<Value> && std::is_arithmetic_v<Init>,
                                                        std::common_type<Value, Init>, std::type_identity<Value>>::type;

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Side, class Keys, class In, class Out, class Predicate = std::equal_to<>, class Op = std::plus<>>
Out inclusive_scan_by_segment(const falx_detail::policy<Side>& exec, Keys keys_first, Keys keys_last, In values,
                              Out result, Predicate predicate = {}, Op op = {}) {
  using T = falx_detail::value_of<In>;
  using sum = falx_detail::marked<T, std::uint32_t>;
  falx_detail::run r(exec);
  const auto runs = falx_detail::segments_of(r, exec, keys_first, keys_last, predicate);
  const auto element = [runs, in = r.read(values, runs.count)](std::size_t i) {
    return sum{static_cast<T>(falx_detail::at(in, i)), runs.starts_at(i)};
  };
  falx_detail::scan_marked<falx::detail::scan_kind::inclusive, sum>(r, runs.count, element, r.write(result, runs.count),
                                                                    falx_detail::callable(exec, op), std::nullopt);
  return falx_detail::advanced(result, runs.count);
}

template <class Side, class Keys, class In, class Out, class Init = falx_detail::value_of<In>,
          class Predicate = std::equal_to<>, class Op = std::plus<>>
Out exclusive_scan_by_segment(const falx_detail::policy<Side>& exec, Keys keys_first, Keys keys_last, In values,
                              Out result, Init init = Init(), Predicate predicate = {}, Op op = {}) {
  using T = falx_detail::segment_accumulator<falx_detail::value_of<In>, Init>;
  using sum = falx_detail::marked<T, std::uint32_t>;
  falx_detail::run r(exec);
  const auto runs = falx_detail::segments_of(r, exec, keys_first, keys_last, predicate);
  const sum start{static_cast<T>(init), 1};
  // No output needs the last value of a segment, so the next segment's initial value takes its place.
  const auto element = [runs, start, in = r.read(values, runs.count)](std::size_t i) {
    return runs.ends_at(i) ? start : sum{static_cast<T>(falx_detail::at(in, i)), 0};
  };
  falx_detail::scan_marked<falx::detail::scan_kind::exclusive, sum>(r, runs.count, element, r.write(result, runs.count),
                                                                    falx_detail::callable(exec, op), start);
  return falx_detail::advanced(result, runs.count);
}

template <class Side, class Keys, class In, class KeysOut, class Out, class Predicate = std::equal_to<>,
          class Op = std::plus<>>
std::pair<KeysOut, Out> reduce_by_segment(const falx_detail::policy<Side>& exec, Keys keys_first, Keys keys_last,
                                          In values, KeysOut keys_result, Out result, Predicate predicate = {},
                                          Op op = {}) {
  using T = falx_detail::value_of<In>;
  using sum = falx_detail::marked<T, std::size_t>;
  falx_detail::run r(exec);
  const auto runs = falx_detail::segments_of(r, exec, keys_first, keys_last, predicate);
  if (runs.count == 0) return {keys_result, result};
  const auto element = [runs, in = r.read(values, runs.count)](std::size_t i) {
    return sum{static_cast<T>(falx_detail::at(in, i)), runs.starts_at(i)};
  };
  const falx_detail::pending<std::size_t> total{r.result_slot(sizeof(std::size_t))};
  const auto keys_out = r.append(keys_result, runs.count);
  const auto out = r.append(result, runs.count);
  const auto emit = [runs, keys_out, out, total = total.address()](std::size_t i, const sum& so_far) {
    if (i == 0) falx_detail::at(keys_out, 0) = falx_detail::at(runs.keys, 0);
    if (!runs.ends_at(i)) return;
    falx_detail::at(out, so_far.marks - 1) = so_far.value;
    if (i + 1 == runs.count)
      *total = so_far.marks;
    else
      falx_detail::at(keys_out, so_far.marks) = falx_detail::at(runs.keys, i + 1);
  };
  auto add = falx_detail::callable(exec, op);
  r.template scan<sum, falx::detail::scan_kind::inclusive>(
      runs.count, element, emit, falx_detail::restart_at_marks<decltype(add)>{add}, std::nullopt);
  r.wait();
  const std::size_t count = total.take();
  return {r.close(keys_result, count), r.close(result, count)};
}

} // namespace oneapi::dpl
