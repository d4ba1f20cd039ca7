// Turns a body into a GPU kernel. The device pass emits the code; the host pass names it.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/kernel.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/nvptx/image.hpp>
#include <falx/target/work_item.hpp>

#include <cstddef>
#include <cstdint>

#if FALX_DETAIL_GPU_PASS
/// falx++ turns a call into the bounds of the kernel that makes it.
extern "C" void __falx_launch_bounds(unsigned threads, unsigned min_groups_per_unit); // NOLINT(*-reserved-identifier)
#endif

namespace falx::detail::nvptx {

template <int Dimensions, class Body> struct kernel_object {
  gpu_header header;
  sycl::range<Dimensions> groups;
  sycl::id<Dimensions> offset;
  Body body;
};

constexpr std::uint64_t hash_of(const char* text) {
  std::uint64_t hash = 0;
  for (; *text != '\0'; ++text) hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001B3U;
  return hash;
}

/// The symbol holds the object's size and alignment, and the place of a lambda in the source. So where code under
/// __SYCL_DEVICE_ONLY__ changes the captures or renumbers the lambdas, the kernel is not found, which gives an error.
template <class Name, class Object, std::size_t Size = sizeof(Object), std::size_t Alignment = alignof(Object),
          std::uint64_t Place = hash_of(signature_of<Name>())>
struct kernel_tag {};

#if FALX_DETAIL_GPU_PASS

/// Clang 23 looks this name up for an entry point.
template <class Tag, class... Arguments> void sycl_kernel_launch(const char*, const Arguments&...) {}

template <int Dimensions, class Body>
FALX_DETAIL_INLINE void run_kernel(const kernel_object<Dimensions, Body>& object) {
  if constexpr (requires { Body::min_groups_per_unit; })
    __falx_launch_bounds(Body::max_threads, Body::min_groups_per_unit);
  else if constexpr (requires { Body::max_threads; })
    __falx_launch_bounds(Body::max_threads, 1);

  grid_facts facts{{}, {1, 1, 1}, {}};
  for (int axis = 0; axis < Dimensions; ++axis) {
    facts.first_group[axis] = object.header.first_group[axis];
    facts.group_range[axis] = object.groups[Dimensions - 1 - axis];
    facts.offset[axis] = object.offset[Dimensions - 1 - axis];
  }
  work_item::enter(facts, object.header.failure);
  [[clang::always_inline]] object.body(work_item::current_position<Dimensions>(), object.header.scratch);
}

/// The parameter is plain bytes: an object with a copy constructor of its own would be passed by address.
/// Clang 22 miscompiles a variable here whose initialiser names the parameter, so this only passes it on.
template <class Tag, int Dimensions, class Body>
[[clang::sycl_kernel_entry_point(Tag)]] void entry(storage_for<kernel_object<Dimensions, Body>> parameter) {
  run_kernel(reinterpret_cast<const kernel_object<Dimensions, Body>&>(parameter));
}

#elif FALX_DETAIL_HAS_GPU_CODE

/// It has the linkage of `Tag`. A kernel of one file alone thus finds that file's image, and a kernel that several
/// files share finds the image of whichever file the linker takes this variable from.
template <class Tag> constinit inline gpu_kernel kernel_of{__builtin_sycl_unique_stable_name(Tag), this_image};

#endif

/// Null if the file has no GPU code, or the object is too large to be a parameter. libfalx reports both.
template <class Name, int Dimensions, class Body> gpu_kernel* find_kernel() {
#if FALX_DETAIL_HAS_GPU_CODE
  using object = kernel_object<Dimensions, Body>;
  if constexpr (sizeof(object) <= gpu_parameter_limit) {
#if FALX_DETAIL_GPU_PASS
    static_cast<void>(&entry<kernel_tag<Name, object>, Dimensions, Body>);
#else
    return &kernel_of<kernel_tag<Name, object>>;
#endif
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
  return {signature_of<Name>(), share_object(object{{}, shape.groups, shape.offset, body}), sizeof(object),
          shape.scratch, work};
}

} // namespace falx::detail::nvptx
