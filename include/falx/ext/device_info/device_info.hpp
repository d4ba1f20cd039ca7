// The device descriptors of sycl_ext_intel_device_info and of the smaller extensions.
#pragma once

#include <falx/api/devices/info.hpp>
#include <falx/core/architecture.hpp>
#include <falx/core/id.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#define SYCL_EXT_INTEL_DEVICE_INFO 8
#define SYCL_EXT_ONEAPI_DEVICE_ARCHITECTURE 1
#define SYCL_EXT_ONEAPI_MAX_WORK_GROUP_QUERY 1
#define SYCL_EXT_ONEAPI_NUM_COMPUTE_UNITS 1
#define SYCL_EXT_CODEPLAY_MAX_REGISTERS_PER_WORK_GROUP_QUERY 1

namespace falx::detail {
using uuid_bytes = std::array<unsigned char, 16>;
using luid_bytes = std::array<unsigned char, 8>;
} // namespace falx::detail

namespace sycl::ext::intel {

enum class throttle_reason { power_cap, current_limit, thermal_limit, psu_alert, sw_range, hw_range, other };

// Each throws errc::feature_not_supported on a device that lacks its aspect.
namespace info::device {
FALX_DETAIL_INFO(sycl::device, device_id, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, free_memory, std::uint64_t);
FALX_DETAIL_INFO(sycl::device, max_mem_bandwidth, std::uint64_t);
FALX_DETAIL_INFO(sycl::device, memory_bus_width, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, memory_clock_rate, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, pci_address, std::string);
FALX_DETAIL_INFO(sycl::device, uuid, falx::detail::uuid_bytes);

// Only Intel's GPUs have the aspects of these.
FALX_DETAIL_INFO(sycl::device, current_clock_throttle_reasons, std::vector<throttle_reason>);
FALX_DETAIL_INFO(sycl::device, fan_speed, std::int32_t);
FALX_DETAIL_INFO(sycl::device, gpu_eu_count, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, gpu_eu_count_per_subslice, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, gpu_eu_simd_width, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, gpu_hw_threads_per_eu, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, gpu_slices, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, gpu_subslices_per_slice, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, luid, falx::detail::luid_bytes);
FALX_DETAIL_INFO(sycl::device, max_power_limit, std::int32_t);
FALX_DETAIL_INFO(sycl::device, min_power_limit, std::int32_t);
FALX_DETAIL_INFO(sycl::device, node_mask, unsigned);
} // namespace info::device

} // namespace sycl::ext::intel

namespace sycl::ext::oneapi::info::device {
FALX_DETAIL_INFO(sycl::device, num_compute_units, std::size_t);
} // namespace sycl::ext::oneapi::info::device

namespace sycl::ext::oneapi::experimental::info::device {

FALX_DETAIL_INFO(sycl::device, architecture, experimental::architecture);

// A launch over the hardware's limits runs as several. Programs keep these in an int.
FALX_DETAIL_INFO(sycl::device, max_global_work_groups, std::size_t);
template <int Dimensions> struct max_work_groups {
  using return_type = id<Dimensions>;
  static return_type query(const sycl::device& subject) {
    return return_type() + max_global_work_groups::query(subject);
  }
};

} // namespace sycl::ext::oneapi::experimental::info::device

namespace sycl::ext::codeplay::experimental::info::device {
/// Throws errc::invalid on a device whose work-groups do not share out a file of registers.
FALX_DETAIL_INFO(sycl::device, max_registers_per_work_group, std::uint32_t);
} // namespace sycl::ext::codeplay::experimental::info::device

// The earlier names.
namespace sycl::info::device {
using ext_intel_device_info_uuid = ext::intel::info::device::uuid;
using ext_intel_gpu_eu_count = ext::intel::info::device::gpu_eu_count;
using ext_intel_gpu_eu_count_per_subslice = ext::intel::info::device::gpu_eu_count_per_subslice;
using ext_intel_gpu_eu_simd_width = ext::intel::info::device::gpu_eu_simd_width;
using ext_intel_gpu_hw_threads_per_eu = ext::intel::info::device::gpu_hw_threads_per_eu;
using ext_intel_gpu_slices = ext::intel::info::device::gpu_slices;
using ext_intel_gpu_subslices_per_slice = ext::intel::info::device::gpu_subslices_per_slice;
using ext_intel_max_mem_bandwidth = ext::intel::info::device::max_mem_bandwidth;
using ext_intel_pci_address = ext::intel::info::device::pci_address;
using ext_oneapi_max_global_work_groups = ext::oneapi::experimental::info::device::max_global_work_groups;
using ext_oneapi_max_work_groups_1d = ext::oneapi::experimental::info::device::max_work_groups<1>;
using ext_oneapi_max_work_groups_2d = ext::oneapi::experimental::info::device::max_work_groups<2>;
using ext_oneapi_max_work_groups_3d = ext::oneapi::experimental::info::device::max_work_groups<3>;
} // namespace sycl::info::device
