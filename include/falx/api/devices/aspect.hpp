// sycl::aspect
#pragma once

#include <type_traits>

namespace sycl {

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations,
  ext_oneapi_fragment,
  ext_oneapi_chunk,
  ext_oneapi_tangle,

  // Earlier names.
  int64_base_atomics = atomic64,
  int64_extended_atomics = atomic64,
  usm_system_allocator = usm_system_allocations,
  ext_oneapi_ballot_group = ext_oneapi_fragment,
  ext_oneapi_opportunistic_group = ext_oneapi_fragment,
  ext_oneapi_fixed_size_group = ext_oneapi_chunk,
  ext_oneapi_tangle_group = ext_oneapi_tangle
};

} // namespace sycl

namespace falx::detail {

/// Whether the kernels of this file can use tangles.
#ifdef FALX_DETAIL_PASS_TANGLE
constexpr bool file_has_tangles = true;
#else
constexpr bool file_has_tangles = false;
#endif

constexpr bool has_aspect(bool is_gpu, sycl::aspect wanted, bool tangles) {
  using enum sycl::aspect;
  switch (wanted) {
  case gpu: return is_gpu;
  case cpu:
  case host_debuggable:
  case usm_atomic_host_allocations:
  case usm_atomic_shared_allocations:
  case usm_system_allocations: return !is_gpu;
  case fp16:
  case fp64:
  case atomic64:
  case queue_profiling:
  case usm_device_allocations:
  case usm_host_allocations:
  case usm_shared_allocations:
  case ext_oneapi_fragment:
  case ext_oneapi_chunk: return true;
  case ext_oneapi_tangle: return tangles;
  default: return false;
  }
}

} // namespace falx::detail

namespace sycl {

template <aspect Aspect>
struct any_device_has : std::bool_constant<falx::detail::has_aspect(false, Aspect, true) ||
                                           falx::detail::has_aspect(true, Aspect, true)> {};
template <aspect Aspect>
struct all_devices_have : std::bool_constant<falx::detail::has_aspect(false, Aspect, false) &&
                                             falx::detail::has_aspect(true, Aspect, false)> {};

template <aspect Aspect> inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect> inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl
