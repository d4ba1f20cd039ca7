// Where handler::parallel_for goes when it has arguments between the range and the kernel.
#pragma once

#include <falx/api/internals.hpp>
#include <falx/api/launch.hpp>
#include <falx/reduction/pattern.hpp>
#include <falx/reduction/variable.hpp>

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
  internals::check_local_range(commands, components(space.get_local_range()));
  return checked_grid(device_of(commands), space, local_bytes_of(commands));
}

/// A reducer of `Variable`, for asking what a kernel takes. Other strategies pass other types.
template <class Variable>
using typical_reducer = decltype(reducer_of(
    std::declval<std::conditional_t<Variable::is_span, cpu_span<Variable>, cpu_range_scalar<Variable>>&>().sink(0)));

template <class Kernel> struct reducing_with_kernel_handler {
  Kernel kernel;
  sycl::kernel_handler constants;

  FALX_DETAIL_INLINE void operator()(const auto& item, auto&... reducers) const {
    sycl::kernel_handler own = constants;
    kernel(item, reducers..., own);
  }
};

template <class Kernel> struct reducing_without_offset {
  Kernel kernel;

  template <int Dimensions>
  FALX_DETAIL_INLINE void operator()(const sycl::item<Dimensions>& item, auto&... reducers) const {
    kernel(sycl::item<Dimensions, false>({item.get_id(), item.get_range(), {}}), reducers...);
  }
};

/// A concept stops at the first answer. That matters, since asking compiles the body of a generic lambda.
template <class Kernel, int Dimensions, class Item, class... Reducers>
concept WantsNoOffset =
    !KernelFor<Kernel, Item, Reducers...> && std::invocable<const Kernel&, sycl::item<Dimensions, false>, Reducers...>;

/// Names `kernel`. Returns it, or a wrapper if it wants a sycl::kernel_handler after its reducers, or an item without
/// an offset.
template <class Name, class Properties, class Space, class... Reducers, class Kernel>
decltype(auto) with_plain_signature(sycl::handler& commands, const Kernel& kernel) {
  constexpr int dimensions = Space::dimensions;
  constexpr bool over_range = std::is_same_v<Space, sycl::range<dimensions>>;
  using item = std::conditional_t<over_range, sycl::item<dimensions>, sycl::nd_item<dimensions>>;
  if constexpr (over_range && WantsNoOffset<Kernel, dimensions, item, Reducers&...>) {
    internals::name_kernel<Name, Properties, Kernel, sycl::item<dimensions, false>, Reducers&...>(commands);
    return reducing_without_offset<Kernel>{kernel};
  } else {
    internals::name_kernel<Name, Properties, Kernel, item, Reducers&...>(commands);
    using call = call_of<Name, Properties, Kernel, item, Reducers&...>;
    if constexpr (WantsKernelHandler<Kernel, item, Reducers&...>)
      return give_sub_group_size<call>(
          reducing_with_kernel_handler<Kernel>{kernel, adapt_kernel<item, Reducers&...>(commands, kernel).constants});
    else if constexpr (!over_range && KernelFor<Kernel, item, Reducers&...>)
      return give_sub_group_size<call>(kernel);
    else
      return kernel;
  }
}

template <class Name, class Properties, class Space, class Kernel, class... Variables>
void launch_kernel_first(sycl::handler& commands, const Space& space, const Kernel& kernel,
                         const Variables&... variables) {
  constexpr bool valid = (is_reduction_variable<Variables> && ...);
  static_assert(valid, "Between its range and its kernel, parallel_for takes results of sycl::reduction: "
                       "parallel_for(range, sycl::reduction(...), sycl::reduction(...), kernel)");
  if constexpr (valid) {
    using name = name_or<Name, Kernel>;
    const auto& called = isolate_items<Kernel>(
        with_plain_signature<name, Properties, Space, typical_reducer<Variables>...>(commands, kernel));
    const auto& fitted = give_scratch<Properties>(called, internals::scratch_offset(commands));
    kernel_launch launch =
        make_reduction_launch<name>(device_of(commands), checked_space(commands, space), fitted, variables...);
    if (!device_of(commands).shares_host_memory) launch.results = {variables.destination.usm_address()...};
    set_launch(commands, std::move(launch));
  }
}

template <class Name, class Properties, class Space, class... Rest>
void launch_reductions(sycl::handler& commands, const Space& space, const Rest&... rest) {
  const std::tuple<const Rest&...> arguments(rest...);
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    launch_kernel_first<Name, Properties>(commands, space, std::get<sizeof...(Index)>(arguments),
                                          std::get<Index>(arguments)...);
  }(std::make_index_sequence<sizeof...(Rest) - 1>());
}

} // namespace falx::detail
