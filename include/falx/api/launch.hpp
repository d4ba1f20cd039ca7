// The launches behind single_task and parallel_for. Each checks its shape, and throws what the specification says.
#pragma once

#include <falx/core/nd_range.hpp>
#include <falx/kernel/groups/sub_group_size.hpp>
#include <falx/kernel/item_space.hpp>
#include <falx/kernel/nd_item.hpp>
#include <falx/runtime/limits.hpp>
#include <falx/target/launch.hpp>

#include <concepts>
#include <cstddef>

namespace falx::detail {

template <class Kernel> struct single_task_body {
  Kernel kernel;

  void operator()(const position<1>&, scratch_memory) const { kernel(); }
  void operator()(std::size_t, std::size_t, scratch_memory) const { kernel(); }
};

template <class Name, std::invocable Kernel> kernel_launch make_single_task(const device& where, const Kernel& kernel) {
  const single_task_body<Kernel> body{kernel};
  return where.runs_host_code() ? cpu::make_loop_launch<Name>(1, 1, {}, body)
                                : gpu::make_grid_launch<Name>(grid<1>{1, 1}, body);
}

template <int Dimensions, class Kernel> struct gpu_range_body {
  static constexpr unsigned max_threads = 256;
  static constexpr unsigned sub_group_items = sub_group_size_of<Kernel>;
  static constexpr bool has_versions = !checked;

  item_space<Dimensions> items;
  Kernel kernel;

  std::array<std::size_t, 3> range_axes() const { return items.axes(); }

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    if constexpr (target::indexes_ranges) return items.template visit_own<target::work_item>(kernel);
    const std::size_t linear = (here.group[0] * max_threads) + here.local[0];
    if (linear < items.size()) kernel(items[linear]);
  }
};

/// One item per task, for checked mode to shuffle.
template <int Dimensions, class Kernel> struct checked_range_body {
  item_space<Dimensions> items;
  Kernel kernel;

  void operator()(std::size_t begin, std::size_t end, scratch_memory) const { items.for_each(begin, end, kernel); }
};

inline kernel_launch in_any_order(kernel_launch launch) {
  if (auto* work = std::get_if<cpu_work>(&launch.work)) work->any_order = true;
  return launch;
}

template <class Name, int Dimensions, std::invocable<sycl::item<Dimensions>> Kernel>
kernel_launch make_range_launch(const device& where, sycl::range<Dimensions> extent, sycl::id<Dimensions> offset,
                                const Kernel& kernel) {
  check_range(components(extent), components(offset));
  const item_space<Dimensions> items(extent, offset);
  if (where.runs_host_code()) {
    if constexpr (checked)
      return in_any_order(
          cpu::make_loop_launch<Name>(items.size(), 1, {}, checked_range_body<Dimensions, Kernel>{items, kernel}));
    else
      return cpu::make_range_launch<Name>(items, kernel);
  }
  using body = gpu_range_body<Dimensions, Kernel>;
  const grid<1> shape{ceil_div(items.size(), body::max_threads), body::max_threads};
  return gpu::make_grid_launch<Name>(shape, body{items, kernel});
}

/// The grid of an nd_range, once it is known to fit on `where`.
template <int Dimensions>
grid<Dimensions> checked_grid(const device& where, const sycl::nd_range<Dimensions>& space, std::size_t local_bytes) {
  check_range(components(space.get_global_range()), components(space.get_offset()));
  check_work_group(where, components(space.get_global_range()), components(space.get_local_range()), local_bytes);
  return {space.get_group_range(), space.get_local_range(), space.get_offset(), local_bytes};
}

template <int Dimensions, class Kernel> struct nd_range_body {
  static constexpr unsigned sub_group_items = sub_group_size_of<Kernel>;
  static constexpr bool has_versions = !checked;

  Kernel kernel;

  FALX_DETAIL_INLINE void operator()(const position<Dimensions>& here, scratch_memory) const {
    kernel(sycl::nd_item<Dimensions>(here));
  }
};

template <class Name, int Dimensions, std::invocable<sycl::nd_item<Dimensions>> Kernel>
kernel_launch make_nd_range_launch(const device& where, const sycl::nd_range<Dimensions>& space,
                                   std::size_t local_bytes, const Kernel& kernel) {
  const grid<Dimensions> shape = checked_grid(where, space, local_bytes);
  if constexpr (checked)
    return in_any_order(make_grid_launch<Name>(where, shape, nd_range_body<Dimensions, Kernel>{kernel}));
  else
    return make_grid_launch<Name>(where, shape, nd_range_body<Dimensions, Kernel>{kernel});
}

} // namespace falx::detail
