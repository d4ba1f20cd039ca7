// The collective algorithms that move no data between ranks.
#pragma once

#include <falx/algorithm/iterator/counting.hpp>
#include <falx/algorithm/ops/transform.hpp>
#include <falx/mpi/layout.hpp>
#include <falx/mpi/views.hpp>

#include <cstddef>

namespace falx::detail::mpi {

inline auto policy_of(const layout& cut) { return oneapi::dpl::execution::make_device_policy(cut.ranks().queue()); }

/// Runs `step(policy, first, last)` on this rank's segment, and agrees on the outcome.
template <DistributedRange Range, class Step> void on_each_segment(const char* name, Range& range, Step step) {
  const layout& cut = range.get_layout();
  agreement all = begin_call(name, cut);
  on_queue(all, cut.ranks(), [&] {
    const auto first = local_begin(range);
    step(policy_of(cut), first, first + static_cast<std::ptrdiff_t>(cut.local_size()));
  });
  all.settle();
}

} // namespace falx::detail::mpi

namespace falx::mpi {

template <DistributedRange Range, class T> void fill(Range&& range, const T& value) {
  detail::mpi::on_each_segment(
      "fill", range, [&](auto policy, auto first, auto last) { oneapi::dpl::fill(policy, first, last, value); });
}

/// Element i of the whole range becomes `start + i`. The sum has the wider of the two types, so an `int` start is
/// right for more than 2^31 elements.
template <DistributedRange Range, class T> void iota(Range&& range, T start) {
  detail::mpi::on_each_segment("iota", range, [&](auto policy, auto first, auto last) {
    using value = std::iter_value_t<decltype(first)>;
    const oneapi::dpl::counting_iterator<std::size_t> index(range.get_layout().local_offset());
    oneapi::dpl::transform(policy, index, index + (last - first), first, [start](std::size_t i) {
      using sum = std::common_type_t<T, value>;
      return static_cast<value>(static_cast<sum>(start) + static_cast<sum>(i));
    });
  });
}

template <DistributedRange Range, class Function> void for_each(Range&& range, Function function) {
  detail::mpi::on_each_segment("for_each", range, [&](auto policy, auto first, auto last) {
    oneapi::dpl::for_each(policy, first, last, function);
  });
}

/// `out` lines up with `in`, and may be the same range.
template <DistributedRange In, DistributedRange Out, class Function>
void transform(In&& in, Out&& out, Function function) {
  detail::mpi::on_each_segment("transform", in, [&](auto policy, auto first, auto last) {
    detail::mpi::require_lined_up(in.get_layout(), out.get_layout());
    oneapi::dpl::transform(policy, first, last, detail::mpi::local_begin(out), function);
  });
}

template <DistributedRange Left, DistributedRange Right, DistributedRange Out, class Function>
void transform(Left&& left, Right&& right, Out&& out, Function function) {
  detail::mpi::on_each_segment("transform", left, [&](auto policy, auto first, auto last) {
    detail::mpi::require_lined_up(left.get_layout(), right.get_layout());
    detail::mpi::require_lined_up(left.get_layout(), out.get_layout());
    oneapi::dpl::transform(policy, first, last, detail::mpi::local_begin(right), detail::mpi::local_begin(out),
                           function);
  });
}

} // namespace falx::mpi
