// Collective reductions and scans. Operators are associative, need not commute, and run only on the device.
#pragma once

#include <falx/algorithm/ops/reduce.hpp>
#include <falx/algorithm/ops/scan.hpp>
#include <falx/algorithm/run.hpp>
#include <falx/mpi/elementwise.hpp>
#include <falx/mpi/views.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace falx::mpi {

/// Says that `Op` commutes, which lets a reduction run at the speed of memory. SYCL's operators on numbers need not.
template <class Op> struct commutative {
  Op op;

  template <class A, class B> constexpr auto operator()(const A& a, const B& b) const { return op(a, b); }
};
template <class Op> commutative(Op) -> commutative<Op>;

} // namespace falx::mpi

namespace falx::detail::mpi {

template <class Op, class T> inline constexpr bool commutes = AnyOrder<Op, T>;
template <class Op, class T> inline constexpr bool commutes<falx::mpi::commutative<Op>, T> = true;

template <class T> struct keep_last {
  T* result;
  std::size_t last;

  void operator()(std::size_t index, const T& value) const {
    if (index == last) *result = value;
  }
};

/// init op first[0] op first[1] and so on, in that order. Empty if there is nothing to fold.
template <class T, class It, class Op>
std::optional<T> fold(const layout& cut, It first, std::size_t count, const Op& op, const std::optional<T>& init) {
  if (count == 0) return init;
  algo::run call(policy_of(cut), "reduce");
  const auto in = call.read(first, count);
  algo::pending<T> result;
  if constexpr (commutes<Op, T>) {
    result = call.reduce(count, algo::mapped(std::identity{}, in), op, init);
  } else {
    result.slot = call.result_slot(sizeof(T));
    call.template scan<T, scan_kind::inclusive>(count, in, keep_last<T>{result.address(), count - 1}, op, init);
  }
  call.wait();
  return result.take();
}

/// The fold of the first `ranks` of the totals that the ranks have found.
template <class T, class Op>
std::optional<T> fold_totals(const layout& cut, const std::vector<std::optional<T>>& totals, int ranks, const Op& op) {
  std::vector<T> present;
  for (int rank = 0; rank < ranks; ++rank)
    if (totals[rank]) present.push_back(*totals[rank]);
  if (present.size() == 1) return present.front();
  // In order even if `op` commutes: every rank must round alike, whatever its device.
  return mpi::fold<T>(
      cut, present.begin(), present.size(), [op](const T& a, const T& b) { return op(a, b); }, std::nullopt);
}

/// Each rank's total; rank 0's starts with `init`. Ranks from `needed` on skip the work.
template <class T, DistributedRange Range, class Op>
std::vector<std::optional<T>> gather_totals(agreement& all, Range& range, const Op& op, const std::optional<T>& init,
                                            int needed) {
  const layout& cut = range.get_layout();
  const int me = cut.ranks().rank();
  std::optional<T> mine;
  on_queue(all, cut.ranks(), [&] {
    const auto first = local_begin(range);
    if (me < needed) mine = mpi::fold<T>(cut, first, cut.local_size(), op, me == 0 ? init : std::nullopt);
  });
  return all.gather(mine);
}

template <scan_kind Kind, class T, DistributedRange In, DistributedRange Out, class Op>
void scan(const char* name, In& in, Out& out, const Op& op, const std::optional<T>& init) {
  const layout& cut = in.get_layout();
  const int me = cut.ranks().rank();
  agreement all = begin_call(name, cut);
  all.attempt([&] {
    require_lined_up(cut, out.get_layout());
    local_begin(out);
  });
  const auto totals = mpi::gather_totals<T>(all, in, op, init, cut.ranks().size() - 1);
  on_queue(all, cut.ranks(), [&] {
    if (cut.local_size() == 0) return;
    const auto first = local_begin(in);
    Op own = op;
    algo::scan_sequence<Kind, T>(policy_of(cut), first, first + static_cast<std::ptrdiff_t>(cut.local_size()),
                                 local_begin(out), own, std::identity{},
                                 me == 0 ? init : mpi::fold_totals(cut, totals, me, op));
  });
  all.settle();
}

template <class Range> using value_in = algo::value_of<decltype(local_begin(std::declval<Range&>()))>;

} // namespace falx::detail::mpi

namespace falx::mpi {

/// Every rank gets the result. `init` is that of rank 0.
template <DistributedRange Range, class T = detail::mpi::value_in<Range>, class Op = std::plus<>>
T reduce(Range&& range, T init = T(), Op op = {}) {
  const layout& cut = range.get_layout();
  detail::mpi::agreement all = detail::mpi::begin_call("reduce", cut);
  const auto totals = detail::mpi::gather_totals<T>(all, range, op, init, cut.ranks().size());
  detail::mpi::on_queue(all, cut.ranks(),
                        [&] { init = *detail::mpi::fold_totals(cut, totals, cut.ranks().size(), op); });
  all.settle();
  return init;
}

template <DistributedRange Range, class T, class Op, class Function>
T transform_reduce(Range&& range, T init, Op op, Function function) {
  return mpi::reduce(views::transform(range, function), init, op);
}

template <DistributedRange Left, DistributedRange Right, class T, class Op = std::plus<>,
          class Function = std::multiplies<>>
T transform_reduce(Left&& left, Right&& right, T init, Op op = {}, Function function = {}) {
  return mpi::transform_reduce(views::zip(left, right), init, op,
                               [function](const auto& pair) { return function(std::get<0>(pair), std::get<1>(pair)); });
}

// `out` lines up with `in`, and may be the same range.

template <DistributedRange In, DistributedRange Out, class Op = std::plus<>>
void inclusive_scan(In&& in, Out&& out, Op op = {}) {
  detail::mpi::scan<detail::scan_kind::inclusive, detail::mpi::value_in<In>>("inclusive_scan", in, out, op,
                                                                             std::nullopt);
}

template <DistributedRange In, DistributedRange Out, class Op, class T>
void inclusive_scan(In&& in, Out&& out, Op op, T init) {
  detail::mpi::scan<detail::scan_kind::inclusive, T>("inclusive_scan", in, out, op, init);
}

template <DistributedRange In, DistributedRange Out, class T, class Op = std::plus<>>
void exclusive_scan(In&& in, Out&& out, T init, Op op = {}) {
  detail::mpi::scan<detail::scan_kind::exclusive, T>("exclusive_scan", in, out, op, init);
}

} // namespace falx::mpi
