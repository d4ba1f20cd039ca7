// The information descriptors. Each has the function that answers it.
#pragma once

#include <falx/api/devices/aspect.hpp>
#include <falx/api/fwd.hpp>
#include <falx/core/range.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace falx::detail {

/// A sub-buffer that a kernel uses starts at a multiple of this many bytes.
inline constexpr std::size_t sub_buffer_alignment = 16;

std::vector<sycl::aspect> aspects_of(const sycl::device& subject, bool tangles);
sycl::range<3> max_work_item_sizes_of(const sycl::device& subject);

} // namespace falx::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define FALX_DETAIL_INFO(SUBJECT, NAME, TYPE)                                                                          \
  struct NAME {                                                                                                        \
    using return_type = TYPE;                                                                                          \
    static return_type query(const SUBJECT& subject);                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace sycl::info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class partition_property { no_partition, partition_equally, partition_by_counts, partition_by_affinity_domain };
enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
enum class local_mem_type { none, local, global };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class event_command_status { submitted, running, complete };

namespace platform {
FALX_DETAIL_INFO(sycl::platform, name, std::string);
FALX_DETAIL_INFO(sycl::platform, vendor, std::string);
FALX_DETAIL_INFO(sycl::platform, version, std::string);
FALX_DETAIL_INFO(sycl::platform, profile, std::string);
FALX_DETAIL_INFO(sycl::platform, extensions, std::vector<std::string>);
} // namespace platform

namespace context {
FALX_DETAIL_INFO(sycl::context, platform, sycl::platform);
FALX_DETAIL_INFO(sycl::context, devices, std::vector<sycl::device>);
FALX_DETAIL_INFO(sycl::context, atomic_memory_order_capabilities, std::vector<memory_order>);
FALX_DETAIL_INFO(sycl::context, atomic_fence_order_capabilities, std::vector<memory_order>);
FALX_DETAIL_INFO(sycl::context, atomic_memory_scope_capabilities, std::vector<memory_scope>);
FALX_DETAIL_INFO(sycl::context, atomic_fence_scope_capabilities, std::vector<memory_scope>);
} // namespace context

namespace device {
FALX_DETAIL_INFO(sycl::device, device_type, info::device_type);
FALX_DETAIL_INFO(sycl::device, vendor_id, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, max_compute_units, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, max_work_item_dimensions, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, max_work_group_size, std::size_t);
FALX_DETAIL_INFO(sycl::device, max_num_sub_groups, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, sub_group_sizes, std::vector<std::size_t>);
FALX_DETAIL_INFO(sycl::device, sub_group_independent_forward_progress, bool);
FALX_DETAIL_INFO(sycl::device, preferred_vector_width_char, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, preferred_vector_width_short, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, preferred_vector_width_int, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, preferred_vector_width_long, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, preferred_vector_width_long_long, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, preferred_vector_width_float, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, preferred_vector_width_double, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, preferred_vector_width_half, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, native_vector_width_char, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, native_vector_width_short, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, native_vector_width_int, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, native_vector_width_long, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, native_vector_width_long_long, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, native_vector_width_float, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, native_vector_width_double, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, native_vector_width_half, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, max_clock_frequency, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, address_bits, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, max_mem_alloc_size, std::uint64_t);
FALX_DETAIL_INFO(sycl::device, image_support, bool);
FALX_DETAIL_INFO(sycl::device, max_read_image_args, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, max_write_image_args, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, image2d_max_height, std::size_t);
FALX_DETAIL_INFO(sycl::device, image2d_max_width, std::size_t);
FALX_DETAIL_INFO(sycl::device, image3d_max_height, std::size_t);
FALX_DETAIL_INFO(sycl::device, image3d_max_width, std::size_t);
FALX_DETAIL_INFO(sycl::device, image3d_max_depth, std::size_t);
FALX_DETAIL_INFO(sycl::device, image_max_buffer_size, std::size_t);
FALX_DETAIL_INFO(sycl::device, image_max_array_size, std::size_t);
FALX_DETAIL_INFO(sycl::device, max_samplers, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, max_parameter_size, std::size_t);
FALX_DETAIL_INFO(sycl::device, mem_base_addr_align, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, half_fp_config, std::vector<fp_config>);
FALX_DETAIL_INFO(sycl::device, single_fp_config, std::vector<fp_config>);
FALX_DETAIL_INFO(sycl::device, double_fp_config, std::vector<fp_config>);
FALX_DETAIL_INFO(sycl::device, global_mem_cache_type, info::global_mem_cache_type);
FALX_DETAIL_INFO(sycl::device, global_mem_cache_line_size, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, global_mem_cache_size, std::uint64_t);
FALX_DETAIL_INFO(sycl::device, global_mem_size, std::uint64_t);
FALX_DETAIL_INFO(sycl::device, max_constant_buffer_size, std::uint64_t);
FALX_DETAIL_INFO(sycl::device, max_constant_args, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, local_mem_type, info::local_mem_type);
FALX_DETAIL_INFO(sycl::device, local_mem_size, std::uint64_t);
FALX_DETAIL_INFO(sycl::device, error_correction_support, bool);
FALX_DETAIL_INFO(sycl::device, host_unified_memory, bool);
FALX_DETAIL_INFO(sycl::device, atomic_memory_order_capabilities, std::vector<memory_order>);
FALX_DETAIL_INFO(sycl::device, atomic_fence_order_capabilities, std::vector<memory_order>);
FALX_DETAIL_INFO(sycl::device, atomic_memory_scope_capabilities, std::vector<memory_scope>);
FALX_DETAIL_INFO(sycl::device, atomic_fence_scope_capabilities, std::vector<memory_scope>);
FALX_DETAIL_INFO(sycl::device, profiling_timer_resolution, std::size_t);
FALX_DETAIL_INFO(sycl::device, is_endian_little, bool);
FALX_DETAIL_INFO(sycl::device, is_available, bool);
FALX_DETAIL_INFO(sycl::device, is_compiler_available, bool);
FALX_DETAIL_INFO(sycl::device, is_linker_available, bool);
FALX_DETAIL_INFO(sycl::device, execution_capabilities, std::vector<execution_capability>);
FALX_DETAIL_INFO(sycl::device, queue_profiling, bool);
FALX_DETAIL_INFO(sycl::device, built_in_kernels, std::vector<std::string>);
FALX_DETAIL_INFO(sycl::device, built_in_kernel_ids, std::vector<kernel_id>);
FALX_DETAIL_INFO(sycl::device, platform, sycl::platform);
FALX_DETAIL_INFO(sycl::device, name, std::string);
FALX_DETAIL_INFO(sycl::device, vendor, std::string);
FALX_DETAIL_INFO(sycl::device, driver_version, std::string);
FALX_DETAIL_INFO(sycl::device, profile, std::string);
FALX_DETAIL_INFO(sycl::device, version, std::string);
FALX_DETAIL_INFO(sycl::device, backend_version, std::string);
FALX_DETAIL_INFO(sycl::device, extensions, std::vector<std::string>);
FALX_DETAIL_INFO(sycl::device, printf_buffer_size, std::size_t);
FALX_DETAIL_INFO(sycl::device, preferred_interop_user_sync, bool);
FALX_DETAIL_INFO(sycl::device, parent_device, sycl::device);
FALX_DETAIL_INFO(sycl::device, partition_max_sub_devices, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, partition_properties, std::vector<partition_property>);
FALX_DETAIL_INFO(sycl::device, partition_affinity_domains, std::vector<partition_affinity_domain>);
FALX_DETAIL_INFO(sycl::device, partition_type_property, partition_property);
FALX_DETAIL_INFO(sycl::device, partition_type_affinity_domain, partition_affinity_domain);
FALX_DETAIL_INFO(sycl::device, reference_count, std::uint32_t);
FALX_DETAIL_INFO(sycl::device, usm_device_allocations, bool);
FALX_DETAIL_INFO(sycl::device, usm_host_allocations, bool);
FALX_DETAIL_INFO(sycl::device, usm_shared_allocations, bool);
FALX_DETAIL_INFO(sycl::device, usm_system_allocations, bool);

template <int Dimensions = 3> struct max_work_item_sizes {
  using return_type = range<Dimensions>;
  static return_type query(const sycl::device& subject) {
    const range<3> all = falx::detail::max_work_item_sizes_of(subject);
    return_type sizes;
    for (int d = 0; d < Dimensions; ++d) sizes[d] = all[3 - Dimensions + d];
    return sizes;
  }
};

struct aspects {
  using return_type = std::vector<aspect>;
  [[gnu::always_inline]] static return_type query(const sycl::device& subject) {
    return falx::detail::aspects_of(subject, falx::detail::file_has_tangles);
  }
};
} // namespace device

namespace queue {
FALX_DETAIL_INFO(sycl::queue, context, sycl::context);
FALX_DETAIL_INFO(sycl::queue, device, sycl::device);
} // namespace queue

namespace event {
FALX_DETAIL_INFO(sycl::event, command_execution_status, event_command_status);
} // namespace event

namespace event_profiling {
FALX_DETAIL_INFO(sycl::event, command_submit, std::uint64_t);
FALX_DETAIL_INFO(sycl::event, command_start, std::uint64_t);
FALX_DETAIL_INFO(sycl::event, command_end, std::uint64_t);
} // namespace event_profiling

} // namespace sycl::info

// A launch over the hardware's limits runs as several, so only the type limits the number of work-groups.
namespace sycl::khr::info::device {

struct max_work_group_range_size {
  using return_type = std::size_t;
  static return_type query(const sycl::device&) { return SIZE_MAX; }
};

template <int Dimensions = 3> struct max_work_group_range {
  using return_type = range<Dimensions>;
  static return_type query(const sycl::device&) { return return_type() + SIZE_MAX; }
};

} // namespace sycl::khr::info::device
