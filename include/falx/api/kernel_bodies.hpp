// The wrappers that fit a program's kernel to a launch, and the kernels of the handler's own commands.
#pragma once

#include <falx/api/kernel_properties.hpp>
#include <falx/api/launch.hpp>
#include <falx/kernel/groups/hierarchical.hpp>
#include <falx/kernel/kernel_handler.hpp>
#include <falx/kernel/strided_iterator.hpp>
#include <falx/target/hierarchy.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace falx::detail {

template <class Kernel, class... Arguments>
concept WantsKernelHandler = !std::is_invocable_v<const Kernel&, Arguments...> &&
                             std::is_invocable_v<const Kernel&, Arguments..., sycl::kernel_handler&>;

template <class Kernel, class... Arguments>
concept KernelFor = std::is_invocable_v<const Kernel&, Arguments...> || WantsKernelHandler<Kernel, Arguments...>;

/// The kernel_call of a KernelFor `Arguments`.
template <class Name, class Properties, class Kernel, class... Arguments>
using call_of = std::conditional_t<WantsKernelHandler<Kernel, Arguments...>,
                                   call_with<Name, Properties, Kernel, Arguments..., sycl::kernel_handler&>,
                                   call_with<Name, Properties, Kernel, Arguments...>>;

template <class Kernel, class... Arguments> struct with_kernel_handler {
  Kernel kernel;
  sycl::kernel_handler constants;

  FALX_DETAIL_INLINE void operator()(Arguments... arguments) const {
    sycl::kernel_handler own = constants;
    kernel(static_cast<Arguments&&>(arguments)..., own);
  }
};

/// For a kernel that takes its index by mutable reference, as `auto&` does, or as an item without an offset.
template <class Given, class Wanted, class Kernel> struct with_own_index {
  Kernel kernel;

  FALX_DETAIL_INLINE void operator()(const Given& given) const {
    if constexpr (std::is_same_v<Given, Wanted>) {
      Wanted index = given;
      kernel(index);
    } else {
      Wanted index({given.get_id(), given.get_range(), {}});
      kernel(index);
    }
  }
};

/// SYCL forbids a kernel to change its object, but some libraries do, and expect what a GPU gives: a copy for each
/// item.
template <class Kernel> struct with_own_copy {
  Kernel kernel;

  template <class... Arguments> FALX_DETAIL_INLINE void operator()(Arguments&&... arguments) const {
    Kernel own = kernel;
    std::as_const(own)(std::forward<Arguments>(arguments)...);
  }
};

template <class Kernel> inline constexpr unsigned sub_group_size_of<with_own_copy<Kernel>> = sub_group_size_of<Kernel>;

/// `fitted` is a `Kernel`, or a wrapper of one.
template <class Kernel, class Fitted> decltype(auto) isolate_items(Fitted&& fitted) {
  using type = std::remove_cvref_t<Fitted>;
  if constexpr (described::writes_itself<Kernel>::value)
    return with_own_copy<type>{fitted};
  else
    return static_cast<std::conditional_t<std::is_lvalue_reference_v<Fitted>, Fitted, type>>(fitted);
}

template <class Index> struct offsetless {
  using type = Index;
};
template <int Dimensions> struct offsetless<sycl::item<Dimensions>> {
  using type = sycl::item<Dimensions, false>;
};

/// Its grid has one item per work-group, which stands for `local` items, unless the device spreads those.
template <int Dimensions, class Kernel> struct hierarchical_body {
  sycl::range<Dimensions> local;
  Kernel kernel;

  FALX_DETAIL_INLINE void operator()(position<Dimensions> here, scratch_memory) const {
    target::hierarchy::enter_work_group_scope();
    here.local = {};
    here.local_range = local;
    kernel(sycl::group<Dimensions>(here));
  }
};

template <class Name, int Dimensions, std::invocable<sycl::group<Dimensions>> Kernel>
kernel_launch make_hierarchical_launch(const device& where, sycl::range<Dimensions> groups,
                                       sycl::range<Dimensions> local, std::size_t local_bytes, const Kernel& kernel) {
  const sycl::id<Dimensions> origin;
  check_range(components(groups), components(origin));
  check_work_group(where, components(local), components(local), local_bytes);
  const sycl::range<Dimensions> threads =
      target::hierarchy::spreads_items(where) ? local : sycl::range<Dimensions>() + 1;
  return make_grid_launch<Name>(where, grid<Dimensions>{groups, threads, origin, local_bytes},
                                hierarchical_body<Dimensions, Kernel>{local, kernel});
}

template <class T, int Dimensions> struct fill_kernel {
  T* first;
  strided_layout<Dimensions> layout;
  T value;

  FALX_DETAIL_INLINE void operator()(const sycl::item<Dimensions>& work_item) const {
    first[layout.offset_of(work_item.get_id())] = value;
  }
};

template <class T, int Dimensions>
kernel_launch make_box_fill(const device& where, T* first, const strided_layout<Dimensions>& layout, const T& value) {
  using kernel = fill_kernel<T, Dimensions>;
  return make_range_launch<kernel>(where, layout.extent, {}, kernel{first, layout, value});
}

/// A GPU's own fill takes patterns of up to 4 bytes.
template <class T>
inline constexpr bool fills_by_kernel =
    sizeof(T) > 4 &&
    sizeof(T) <= 256 && std::is_trivially_copy_assignable_v<T>&& std::is_trivially_copy_constructible_v<T>;

template <class T> kernel_launch make_gpu_fill(T* first, const T& value, std::size_t count) {
  using body = gpu_range_body<1, fill_kernel<T, 1>>;
  return gpu::make_grid_launch<fill_kernel<T, 1>>(grid<1>{ceil_div(count, body::max_threads), body::max_threads},
                                                  body{item_space<1>(count), {first, {count, count}, value}});
}

} // namespace falx::detail
