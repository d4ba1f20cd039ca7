// sycl::aspect, and sets of them.
#pragma once

#include <initializer_list>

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
  ext_oneapi_graph,
  ext_oneapi_limited_graph,
  ext_oneapi_async_memory_alloc,
  ext_oneapi_native_assert,
  ext_oneapi_bfloat16_math_functions,
  ext_oneapi_clock_sub_group,
  ext_oneapi_clock_work_group,
  ext_oneapi_clock_device,
  ext_oneapi_bindless_images,
  ext_oneapi_bindless_images_1d_usm,
  ext_oneapi_bindless_images_2d_usm,
  ext_intel_legacy_image,
  ext_intel_device_id,
  ext_intel_device_info_uuid,
  ext_intel_free_memory,
  ext_intel_max_mem_bandwidth,
  ext_intel_memory_bus_width,
  ext_intel_memory_clock_rate,
  ext_intel_pci_address,

  // No device has these. Programs ask for them before they use what they stand for.
  ext_oneapi_virtual_mem,
  ext_intel_current_clock_throttle_reasons,
  ext_intel_device_info_luid,
  ext_intel_device_info_node_mask,
  ext_intel_esimd,
  ext_intel_fan_speed,
  ext_intel_gpu_eu_count,
  ext_intel_gpu_eu_count_per_subslice,
  ext_intel_gpu_eu_simd_width,
  ext_intel_gpu_hw_threads_per_eu,
  ext_intel_gpu_slices,
  ext_intel_gpu_subslices_per_slice,
  ext_intel_matrix,
  ext_intel_power_limits,
  ext_intel_spill_memory_size,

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

class aspect_set {
public:
  static constexpr unsigned capacity = 128;

  constexpr aspect_set() = default;
  constexpr aspect_set(std::initializer_list<sycl::aspect> members) {
    for (const sycl::aspect each : members) m_bits |= __uint128_t{1} << static_cast<unsigned>(each);
  }

  constexpr bool has(sycl::aspect wanted) const {
    const auto bit = static_cast<unsigned>(wanted);
    return bit < capacity && (m_bits >> bit & 1U) != 0;
  }

  constexpr aspect_set operator|(aspect_set other) const {
    other.m_bits |= m_bits;
    return other;
  }

private:
  __uint128_t m_bits = 0;
};

/// What every device has.
inline constexpr aspect_set portable_aspects = [] {
  using enum sycl::aspect;
  return aspect_set{image,
                    online_compiler,
                    online_linker,
                    queue_profiling,
                    usm_device_allocations,
                    usm_host_allocations,
                    usm_shared_allocations,
                    ext_oneapi_fragment,
                    ext_oneapi_chunk,
                    ext_oneapi_graph,
                    ext_oneapi_limited_graph,
                    ext_oneapi_async_memory_alloc,
                    ext_oneapi_native_assert,
                    ext_oneapi_bfloat16_math_functions,
                    ext_intel_legacy_image};
}();

/// What every device has that a program without SPIR-V can find.
inline constexpr aspect_set common_aspects = [] {
  using enum sycl::aspect;
  return portable_aspects | aspect_set{fp16,
                                       fp64,
                                       atomic64,
                                       ext_oneapi_clock_sub_group,
                                       ext_oneapi_clock_work_group,
                                       ext_oneapi_clock_device,
                                       ext_oneapi_bindless_images,
                                       ext_oneapi_bindless_images_1d_usm,
                                       ext_oneapi_bindless_images_2d_usm,
                                       ext_intel_device_id,
                                       ext_intel_free_memory};
}();

/// What a back end may add to that.
inline constexpr aspect_set optional_aspects = [] {
  using enum sycl::aspect;
  return aspect_set{cpu,
                    gpu,
                    host_debuggable,
                    usm_atomic_host_allocations,
                    usm_atomic_shared_allocations,
                    usm_system_allocations,
                    ext_oneapi_tangle,
                    ext_intel_device_info_uuid,
                    ext_intel_max_mem_bandwidth,
                    ext_intel_memory_bus_width,
                    ext_intel_memory_clock_rate,
                    ext_intel_pci_address};
}();

} // namespace falx::detail
