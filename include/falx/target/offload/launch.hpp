// Turns a body into a kernel of an image. Each device pass emits the code; the host pass names it.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/kernel.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/this_file.hpp>
#include <falx/target/work_item.hpp>

#include <cstddef>

#if FALX_DETAIL_OFFLOAD_PASS
/// falx++ turns a call into the bounds of the kernel that makes it.
extern "C" void __falx_launch_bounds(unsigned threads, unsigned min_groups_per_unit); // NOLINT(*-reserved-identifier)
/// Lets falx++ add versions of the kernel that makes the call. It knows the layout of kernel_object up to the body.
extern "C" void __falx_allow_versions(int dimensions); // NOLINT(*-reserved-identifier)
#endif

namespace falx::detail::offload {

template <int Dimensions, class Body> struct kernel_object {
  gpu_header header;
  sycl::range<Dimensions> groups;
  sycl::id<Dimensions> offset;
  Body body;
};

#if FALX_DETAIL_OFFLOAD_PASS

/// Clang 23 looks this name up for an entry point.
template <class Tag, class... Arguments> void sycl_kernel_launch(const char*, const Arguments&...) {}

template <int Dimensions, class Body>
FALX_DETAIL_INLINE void run_kernel(const kernel_object<Dimensions, Body>& object) {
  if constexpr (requires { Body::min_groups_per_unit; })
    __falx_launch_bounds(Body::max_threads, Body::min_groups_per_unit);
  else if constexpr (requires { Body::max_threads; })
    __falx_launch_bounds(Body::max_threads, 1);
  if constexpr (requires { requires Body::has_versions; }) __falx_allow_versions(Dimensions);

  grid_facts facts{{}, {1, 1, 1}, {}};
  for (int axis = 0; axis < Dimensions; ++axis) {
    facts.first_group[axis] = object.header.first_group[axis];
    facts.group_range[axis] = object.groups[Dimensions - 1 - axis];
    facts.offset[axis] = object.offset[Dimensions - 1 - axis];
  }
  target::work_item::use_sub_groups_of<sub_group_size_of_body<Body>>();
  target::work_item::enter<Dimensions>(facts, object.header.failure);
  [[clang::always_inline]] object.body(target::work_item::current_position<Dimensions>(), object.header.scratch);
}

/// The parameter is plain bytes: an object with a copy constructor of its own would be passed by address.
/// Clang 22 miscompiles a variable here whose initialiser names the parameter, so this only passes it on.
template <class Tag, int Dimensions, class Body>
[[clang::sycl_kernel_entry_point(Tag)]] void entry(storage_for<kernel_object<Dimensions, Body>> parameter) {
  run_kernel(reinterpret_cast<const kernel_object<Dimensions, Body>&>(parameter));
}

#endif

/// Null if the file has no GPU code, or the object is too large to be a parameter. libfalx reports both.
template <class Name, int Dimensions, class Body> gpu_kernel* find_kernel() {
#if FALX_DETAIL_HAS_GPU_CODE
  using object = kernel_object<Dimensions, Body>;
  if constexpr (sizeof(object) <= gpu_parameter_limit) {
#if FALX_DETAIL_OFFLOAD_PASS
    static_cast<void>(&entry<kernel_tag<Name, object>, Dimensions, Body>);
#endif
    return &described::kernel_of<kernel_tag<Name, object>>;
  }
#endif
  return nullptr;
}

template <class Name, int Dimensions, GridBody<Dimensions> Body>
kernel_launch make_grid_launch(const grid<Dimensions>& shape, const Body& body) {
  using object = kernel_object<Dimensions, Body>;
  gpu_work work{find_kernel<Name, Dimensions, Body>(), {1, 1, 1}, {1, 1, 1}, shape.local_bytes};
  for (int axis = 0; axis < Dimensions; ++axis) {
    work.groups[axis] = shape.groups[Dimensions - 1 - axis];
    work.threads[axis] = static_cast<unsigned>(shape.local[Dimensions - 1 - axis]);
  }
  if constexpr (requires { body.range_axes(); }) work.range = body.range_axes();
  return {signature_of<Name>(),
          share_object(object{{}, shape.groups, shape.offset, body}),
          sizeof(object),
          shape.scratch,
          work,
          &described::places_of<object>};
}

} // namespace falx::detail::offload
