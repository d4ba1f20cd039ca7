// The launch of any reduction on any device, and the plain reduce that the parallel algorithms are built on.
#pragma once

#include <falx/core/config.hpp>
#include <falx/reduction/cpu_launch.hpp>
#include <falx/reduction/gpu_launch.hpp>
#include <falx/reduction/monoid.hpp>
#include <falx/reduction/variable.hpp>
#include <falx/target/host_work.hpp>

#include <cstddef>
#include <optional>

namespace falx::detail {

/// `Space` is an item_space, or a grid that is within the limits of `where`.
template <class Name, class Space, class Kernel, class... Variables>
kernel_launch make_reduction_launch(const device& where, const Space& space, const Kernel& kernel,
                                    const Variables&... variables) {
  if (!where.runs_host_code()) return make_gpu_reduction<Name>(where, space, kernel, variables...);
  return target::host_work<kernel_launch>([](const auto&... all) { return make_cpu_reduction<Name>(all...); }, where,
                                          space, kernel, variables...);
}

template <class T> struct reduce_destination {
  T* result;
  maybe<T> init;

  template <class Monoid>
  FALX_DETAIL_INLINE void store(const Monoid& monoid, std::size_t, const typename Monoid::total& total) const {
    monoid.conclude(init, total, *result);
  }
};

template <class T, class ValueAt> struct reduce_kernel {
  ValueAt value_at;

  FALX_DETAIL_INLINE void operator()(sycl::item<1> item, auto& reducer) const {
    reducer.combine(static_cast<T>(value_at(item.get_id(0))));
  }
};

/// Stores `init` combined with `value_at(0)` to `value_at(count - 1)` in `*result`, which it never reads. Operands
/// come in any order, but in the same one on every run. With no value, no `init` and no known identity it stores
/// nothing. With `GpuOnly`, `where` is a GPU and no CPU code is made.
template <class Name, class T, bool GpuOnly = false, std::invocable<std::size_t> ValueAt, Combiner<T> Op>
kernel_launch make_reduce_launch(const device& where, std::size_t count, const ValueAt& value_at, const Op& op,
                                 const std::optional<std::type_identity_t<T>>& init, T* result) {
  const reduction_variable<monoid<T, Op>, reduce_destination<T>> variable{
      monoid<T, Op>(op), {result, init ? maybe<T>(*init) : maybe<T>()}};
  const reduce_kernel<T, ValueAt> kernel{value_at};
  if constexpr (GpuOnly)
    return make_gpu_reduction<Name>(where, item_space<1>(count), kernel, variable);
  else
    return make_reduction_launch<Name>(where, item_space<1>(count), kernel, variable);
}

} // namespace falx::detail
