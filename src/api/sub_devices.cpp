// Sub-devices: each is a run of its parent's compute units, and has its parent's memory.
#include "runtime/backend.hpp"

#include <falx/api/internals.hpp>

#include <algorithm>

namespace falx::detail {
namespace {

void require_partitionable(const device& whole) {
  if (whole.max_sub_devices == 0)
    fail(sycl::errc::feature_not_supported,
         "create_sub_devices: %s cannot be partitioned; use several queues on the whole device", whole.name.c_str());
}

template <class Counts> std::vector<sycl::device> cut(const device& whole, partition_kind how, const Counts& counts) {
  std::vector<sycl::device> parts;
  unsigned first = 0;
  for (const std::size_t count : counts) {
    if (count == 0) continue;
    if (count > whole.compute_units - first)
      fail(sycl::errc::invalid,
           "create_sub_devices: %zu compute units after %u are more than the %u of %s; ask for max_compute_units at "
           "most, in all",
           count, first, whole.compute_units, whole.name.c_str());
    parts.emplace_back(*whole.operations->sub_device(how, first, static_cast<unsigned>(count)));
    first += static_cast<unsigned>(count);
  }
  if (parts.empty()) fail(sycl::errc::invalid, "create_sub_devices: no compute units are asked for; give at least 1");
  return parts;
}

/// A whole device with one node gives one sub-device, so that a program for several runs there too.
bool has_numa_domains(const device& whole) {
  return whole.max_sub_devices > 0 && (whole.parent == nullptr || whole.operations->units_by_numa_node().size() > 1);
}

} // namespace

bool context_state::has(const sycl::device& member) const {
  for (const device* each = &device_of(member); each != nullptr; each = each->parent)
    if (std::ranges::count(devices, sycl::device(*each)) > 0) return true;
  return false;
}

} // namespace falx::detail

namespace sycl {

using falx::detail::device_of;
using falx::detail::fail;
using falx::detail::has_numa_domains;
using falx::detail::partition_kind;

std::vector<device> device::partition_equally(std::size_t count) const {
  falx::detail::require_partitionable(*m_facts);
  const std::size_t parts = count == 0 ? 0 : std::max<std::size_t>(m_facts->compute_units / count, 1);
  return falx::detail::cut(*m_facts, partition_kind::equally, std::vector(parts, count));
}

std::vector<device> device::partition_by_counts(const std::vector<std::size_t>& counts) const {
  falx::detail::require_partitionable(*m_facts);
  return falx::detail::cut(*m_facts, partition_kind::by_counts, counts);
}

std::vector<device> device::partition_by_domain(info::partition_affinity_domain domain) const {
  falx::detail::require_partitionable(*m_facts);
  if (std::ranges::count(get_info<info::device::partition_affinity_domains>(), domain) == 0)
    fail(errc::feature_not_supported,
         "create_sub_devices: %s cannot be partitioned by this affinity domain; choose one of "
         "partition_affinity_domains, which has no caches",
         m_facts->name.c_str());
  return falx::detail::cut(*m_facts, partition_kind::by_numa_node, m_facts->operations->units_by_numa_node());
}

namespace info::device {

std::uint32_t partition_max_sub_devices::query(const sycl::device& subject) {
  return device_of(subject).max_sub_devices;
}

std::vector<partition_property> partition_properties::query(const sycl::device& subject) {
  if (device_of(subject).max_sub_devices == 0) return {};
  std::vector found{partition_property::partition_equally, partition_property::partition_by_counts};
  if (has_numa_domains(device_of(subject))) found.push_back(partition_property::partition_by_affinity_domain);
  return found;
}

std::vector<partition_affinity_domain> partition_affinity_domains::query(const sycl::device& subject) {
  if (!has_numa_domains(device_of(subject))) return {};
  return {partition_affinity_domain::numa, partition_affinity_domain::next_partitionable};
}

partition_property partition_type_property::query(const sycl::device& subject) {
  switch (device_of(subject).partition) {
  case partition_kind::equally: return partition_property::partition_equally;
  case partition_kind::by_counts: return partition_property::partition_by_counts;
  case partition_kind::by_numa_node: return partition_property::partition_by_affinity_domain;
  case partition_kind::none: break;
  }
  return partition_property::no_partition;
}

partition_affinity_domain partition_type_affinity_domain::query(const sycl::device& subject) {
  return device_of(subject).partition == partition_kind::by_numa_node ? partition_affinity_domain::numa
                                                                      : partition_affinity_domain::not_applicable;
}

sycl::device parent_device::query(const sycl::device& subject) {
  const falx::detail::device& facts = device_of(subject);
  if (facts.parent == nullptr)
    fail(errc::invalid, "device::get_info<parent_device>: %s is not a sub-device", facts.name.c_str());
  return sycl::device(*facts.parent);
}

} // namespace info::device
} // namespace sycl
