// The answers to the device descriptors of the extensions.
#include "runtime/backend.hpp"

#include <falx/api/internals.hpp>
#include <falx/ext/device_info/device_info.hpp>
#include <falx/target/architecture.hpp>

#include <climits>

namespace falx::detail {
namespace {

const device& device_with(const sycl::device& subject, sycl::aspect needed, const char* descriptor,
                          const char* aspect_name) {
  const device& facts = device_of(subject);
  if (!facts.aspects.has(needed))
    fail(sycl::errc::feature_not_supported, "device::get_info<%s>: %s lacks aspect::%s; ask device::has first",
         descriptor, facts.name.c_str(), aspect_name);
  return facts;
}

} // namespace
} // namespace falx::detail

namespace sycl::ext::intel::info::device {

#define ANSWER(NAME, ASPECT, ...)                                                                                      \
  NAME::return_type NAME::query(const sycl::device& subject) {                                                         \
    [[maybe_unused]] const auto& facts = falx::detail::device_with(subject, aspect::ASPECT, #NAME, #ASPECT);           \
    return __VA_ARGS__;                                                                                                \
  }
#define UNANSWERED(NAME, ASPECT) ANSWER(NAME, ASPECT, {})

// clang-format off
ANSWER(device_id, ext_intel_device_id, facts.model_id)
ANSWER(free_memory, ext_intel_free_memory, facts.operations->free_memory_bytes())
ANSWER(memory_bus_width, ext_intel_memory_bus_width, facts.memory_bus_bits)
ANSWER(memory_clock_rate, ext_intel_memory_clock_rate, facts.memory_clock_mhz)
// Both edges of the clock carry data.
ANSWER(max_mem_bandwidth, ext_intel_max_mem_bandwidth, 2'000'000ULL * facts.memory_clock_mhz * facts.memory_bus_bits / 8)
ANSWER(pci_address, ext_intel_pci_address, facts.pci_address)
ANSWER(uuid, ext_intel_device_info_uuid, facts.uuid)

UNANSWERED(current_clock_throttle_reasons, ext_intel_current_clock_throttle_reasons)
UNANSWERED(fan_speed, ext_intel_fan_speed)
UNANSWERED(gpu_eu_count, ext_intel_gpu_eu_count)
UNANSWERED(gpu_eu_count_per_subslice, ext_intel_gpu_eu_count_per_subslice)
UNANSWERED(gpu_eu_simd_width, ext_intel_gpu_eu_simd_width)
UNANSWERED(gpu_hw_threads_per_eu, ext_intel_gpu_hw_threads_per_eu)
UNANSWERED(gpu_slices, ext_intel_gpu_slices)
UNANSWERED(gpu_subslices_per_slice, ext_intel_gpu_subslices_per_slice)
UNANSWERED(luid, ext_intel_device_info_luid)
UNANSWERED(max_power_limit, ext_intel_power_limits)
UNANSWERED(min_power_limit, ext_intel_power_limits)
UNANSWERED(node_mask, ext_intel_device_info_node_mask)
// clang-format on

} // namespace sycl::ext::intel::info::device

namespace sycl::ext {

std::size_t oneapi::info::device::num_compute_units::query(const sycl::device& subject) {
  return falx::detail::device_of(subject).compute_units;
}

std::size_t oneapi::experimental::info::device::max_global_work_groups::query(const sycl::device&) { return INT_MAX; }

oneapi::experimental::architecture
oneapi::experimental::info::device::architecture::query(const sycl::device& subject) {
  const falx::detail::device& facts = falx::detail::device_of(subject);
  switch (facts.format) {
  case falx::detail::image_format::host: return falx::detail::target::compiled_architecture;
  case falx::detail::image_format::nvptx: return falx::detail::nvidia_architecture(facts.architecture);
  case falx::detail::image_format::spirv: break;
  }
  return experimental::architecture::unknown;
}

std::uint32_t codeplay::experimental::info::device::max_registers_per_work_group::query(const sycl::device& subject) {
  const falx::detail::device& facts = falx::detail::device_of(subject);
  if (facts.registers_per_work_group == 0)
    falx::detail::fail(errc::invalid, "device::get_info<max_registers_per_work_group>: %s has no such limit; a GPU has",
                       facts.name.c_str());
  return facts.registers_per_work_group;
}

} // namespace sycl::ext

namespace sycl {

bool device::ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const {
  return get_info<ext::oneapi::experimental::info::device::architecture>() == wanted;
}

bool device::ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category wanted) const {
  return falx::detail::architecture_is(get_info<ext::oneapi::experimental::info::device::architecture>(), wanted);
}

} // namespace sycl
