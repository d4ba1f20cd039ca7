// Where handler::parallel_for goes when it has arguments between the range and the kernel.
#pragma once

#include <falx/host/internals.hpp>
#include <falx/host/launch.hpp>
#include <falx/host/reduction/pattern.hpp>
#include <falx/host/reduction/variable.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace falx::detail {

template <int Dimensions> item_space<Dimensions> checked_space(const sycl::handler&, sycl::range<Dimensions> extent) {
  check_range(components(extent), components(sycl::id<Dimensions>()));
  return item_space<Dimensions>(extent);
}

template <int Dimensions>
grid<Dimensions> checked_space(const sycl::handler& commands, const sycl::nd_range<Dimensions>& space) {
  return checked_grid(device_of(commands), space, local_bytes_of(commands));
}

template <class Name, class Space, class Kernel, class... Variables>
void launch_kernel_first(sycl::handler& commands, const Space& space, const Kernel& kernel,
                         const Variables&... variables) {
  constexpr bool valid = (is_reduction_variable<Variables> && ...);
  static_assert(valid, "Between its range and its kernel, parallel_for takes results of sycl::reduction: "
                       "parallel_for(range, sycl::reduction(...), sycl::reduction(...), kernel)");
  if constexpr (valid) {
    set_launch(commands, make_reduction_launch<name_or<Name, Kernel>>(
                             device_of(commands), checked_space(commands, space), kernel, variables...));
  }
}

template <class Name, class Space, class... Rest>
void launch_reductions(sycl::handler& commands, const Space& space, const Rest&... rest) {
  const std::tuple<const Rest&...> arguments(rest...);
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    launch_kernel_first<Name>(commands, space, std::get<sizeof...(Index)>(arguments), std::get<Index>(arguments)...);
  }(std::make_index_sequence<sizeof...(Rest) - 1>());
}

} // namespace falx::detail
