// The answers to the descriptors of sycl::info::device.
#include "api/kernel_id.hpp"

#include <falx/api/devices/conventions.hpp>
#include <falx/api/internals.hpp>

#include <algorithm>
#include <atomic>

namespace falx::detail {
namespace {
std::atomic<bool> expects_dpcpp = false;
} // namespace

bool answer_as_dpcpp() noexcept { return expects_dpcpp = true; }

std::vector<sycl::aspect> aspects_of(const sycl::device& subject, bool tangles) {
  std::vector<sycl::aspect> present;
  for (unsigned i = 0; i < aspect_set::capacity; ++i)
    if (has_aspect(device_of(subject), static_cast<sycl::aspect>(i), tangles))
      present.push_back(static_cast<sycl::aspect>(i));
  return present;
}

sycl::range<3> max_work_item_sizes_of(const sycl::device& subject) {
  const auto& sizes = device_of(subject).max_work_item_sizes;
  return {sizes[0], sizes[1], sizes[2]};
}

} // namespace falx::detail

namespace sycl::info::device {
namespace {

std::uint32_t vector_width(const falx::detail::device& facts, std::uint32_t element_bytes) {
  return std::max(facts.vector_bytes / element_bytes, 1U);
}

std::vector<fp_config> ieee_754() {
  using enum fp_config;
  return {denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma};
}

std::vector<memory_order> all_orders() {
  using enum memory_order;
  return {relaxed, acquire, release, acq_rel, seq_cst};
}

std::vector<memory_scope> all_scopes() {
  return {memory_scope_work_item, memory_scope_sub_group, memory_scope_work_group, memory_scope_device,
          memory_scope_system};
}

template <class T> T if_opencl(const sycl::device& subject, const char* descriptor, T answer) {
  if (subject.get_backend() != backend::opencl)
    falx::detail::fail(errc::invalid, "device::get_info<%s>: only OpenCL devices have it; ask get_backend first",
                       descriptor);
  return answer;
}

/// Many programs take the largest of the list for the size that their kernels get without asking, and would then
/// compute nonsense. So a size above the usual one is listed only to a program that has a kernel which asks for it.
/// Programs for DPC++ count on a single size where the hardware has only one.
std::vector<std::size_t> listed_sub_group_sizes(const falx::detail::device& facts) {
  if (falx::detail::expects_dpcpp && facts.dpcpp_lists_one_sub_group_size) return {facts.sub_group_sizes.front()};
  std::vector<std::size_t> sizes = facts.sub_group_sizes;
  std::erase_if(sizes, [usual = sizes.front()](std::size_t size) {
    return size > usual && !falx::detail::uses_sub_groups_of(size);
  });
  return sizes;
}

} // namespace

#define ANSWER(NAME, ...)                                                                                              \
  NAME::return_type NAME::query(const sycl::device& subject) {                                                         \
    [[maybe_unused]] const falx::detail::device& facts = falx::detail::device_of(subject);                             \
    return __VA_ARGS__;                                                                                                \
  }

// clang-format off
ANSWER(device_type, facts.kind == falx::detail::device_kind::gpu ? info::device_type::gpu : info::device_type::cpu)
ANSWER(vendor_id, facts.vendor_id)
ANSWER(max_compute_units, facts.compute_units)
ANSWER(max_work_item_dimensions, 3)
ANSWER(max_work_group_size, facts.max_work_group_size)
ANSWER(max_num_sub_groups, static_cast<std::uint32_t>(facts.max_work_group_size / std::ranges::min(facts.sub_group_sizes)))
ANSWER(sub_group_sizes, listed_sub_group_sizes(facts))
ANSWER(sub_group_independent_forward_progress, facts.sub_groups_progress_independently)
ANSWER(preferred_vector_width_char, vector_width(facts, 1))
ANSWER(preferred_vector_width_short, vector_width(facts, 2))
ANSWER(preferred_vector_width_int, vector_width(facts, 4))
ANSWER(preferred_vector_width_long, vector_width(facts, 8))
ANSWER(preferred_vector_width_long_long, vector_width(facts, 8))
ANSWER(preferred_vector_width_float, vector_width(facts, 4))
ANSWER(preferred_vector_width_double, vector_width(facts, 8))
ANSWER(preferred_vector_width_half, vector_width(facts, 2))
ANSWER(native_vector_width_char, vector_width(facts, 1))
ANSWER(native_vector_width_short, vector_width(facts, 2))
ANSWER(native_vector_width_int, vector_width(facts, 4))
ANSWER(native_vector_width_long, vector_width(facts, 8))
ANSWER(native_vector_width_long_long, vector_width(facts, 8))
ANSWER(native_vector_width_float, vector_width(facts, 4))
ANSWER(native_vector_width_double, vector_width(facts, 8))
ANSWER(native_vector_width_half, vector_width(facts, 2))
ANSWER(max_clock_frequency, facts.clock_mhz)
ANSWER(address_bits, 64)
ANSWER(max_mem_alloc_size, facts.global_memory_bytes)
ANSWER(reference_count, 1)
// Images are buffers, so memory is their real limit. These are as large as programs expect a limit to be.
ANSWER(image_support, true)
ANSWER(max_read_image_args, 128)
ANSWER(max_write_image_args, 128)
ANSWER(image2d_max_height, 1U << 17U)
ANSWER(image2d_max_width, 1U << 17U)
ANSWER(image3d_max_height, 1U << 14U)
ANSWER(image3d_max_width, 1U << 14U)
ANSWER(image3d_max_depth, 1U << 14U)
ANSWER(image_max_buffer_size, 1U << 29U)
ANSWER(image_max_array_size, 1U << 14U)
ANSWER(max_samplers, 128)
ANSWER(max_parameter_size, facts.max_parameter_bytes)
ANSWER(mem_base_addr_align, 8 * falx::detail::sub_buffer_alignment)
ANSWER(half_fp_config, ieee_754())
ANSWER(single_fp_config, ieee_754())
ANSWER(double_fp_config, ieee_754())
ANSWER(global_mem_cache_type, info::global_mem_cache_type::read_write)
ANSWER(global_mem_cache_line_size, facts.cache_line_bytes)
ANSWER(global_mem_cache_size, facts.cache_bytes)
ANSWER(global_mem_size, facts.global_memory_bytes)
ANSWER(max_constant_buffer_size, facts.global_memory_bytes)
ANSWER(max_constant_args, 64)
ANSWER(local_mem_type, facts.has_dedicated_local_memory ? info::local_mem_type::local : info::local_mem_type::global)
ANSWER(local_mem_size, facts.local_memory_bytes)
ANSWER(error_correction_support, false)
ANSWER(host_unified_memory, facts.shares_host_memory)
ANSWER(atomic_memory_order_capabilities, all_orders())
ANSWER(atomic_fence_order_capabilities, all_orders())
ANSWER(atomic_memory_scope_capabilities, all_scopes())
ANSWER(atomic_fence_scope_capabilities, all_scopes())
ANSWER(profiling_timer_resolution, facts.timer_resolution_ns)
ANSWER(is_endian_little, true)
ANSWER(is_available, true)
ANSWER(is_compiler_available, facts.aspects.has(aspect::online_compiler))
ANSWER(is_linker_available, facts.aspects.has(aspect::online_linker))
ANSWER(queue_profiling, true)
ANSWER(built_in_kernels, {})
ANSWER(built_in_kernel_ids, {})
ANSWER(platform, subject.get_platform())
ANSWER(name, facts.name)
ANSWER(vendor, facts.vendor)
ANSWER(driver_version, facts.driver_version)
ANSWER(version, facts.version)
ANSWER(backend_version, subject.get_info<version>())
ANSWER(extensions, {})
ANSWER(printf_buffer_size, 1U << 20U)
ANSWER(usm_device_allocations, true)
ANSWER(usm_host_allocations, true)
ANSWER(usm_shared_allocations, true)
ANSWER(usm_system_allocations, facts.aspects.has(aspect::usm_system_allocations))
ANSWER(profile, if_opencl(subject, "profile", "FULL_PROFILE"))
ANSWER(preferred_interop_user_sync, if_opencl(subject, "preferred_interop_user_sync", true))
ANSWER(execution_capabilities, {if_opencl(subject, "execution_capabilities", execution_capability::exec_kernel)})
// clang-format on
#undef ANSWER

} // namespace sycl::info::device
