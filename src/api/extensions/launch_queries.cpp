#include "api/kernel_id.hpp"

#include <falx/api/internals.hpp>
#include <falx/ext/launch_queries/launch_queries.hpp>

#include <algorithm>

namespace falx::detail {
namespace {

namespace queries = sycl::ext::oneapi::experimental::info::kernel;

bool can_launch(const char* descriptor, const sycl::kernel& subject, const sycl::queue& where, std::size_t items,
                std::size_t local_bytes) {
  if (items == 0) fail(sycl::errc::invalid, "kernel::ext_oneapi_get_info<%s>: the work-group size is 0", descriptor);
  return items <= queries::max_work_group_size::query(subject, where) &&
         local_bytes <= device_of(where).local_memory_bytes;
}

} // namespace

void find_max_work_item_sizes(const sycl::kernel& subject, const sycl::queue& where, std::span<std::size_t> sizes) {
  const kernel_attributes stated = traits_of(id_of(subject)).attributes;
  const auto of_device = std::span(device_of(where).max_work_item_sizes).last(sizes.size());
  for (std::size_t d = 0; d < sizes.size(); ++d) {
    sizes[d] = std::min<std::size_t>(of_device[d], queries::max_work_group_size::query(subject, where));
    for (const std::size_t limit : {stated.required_size[d], stated.max_size[d]})
      if (limit != 0) sizes[d] = std::min(sizes[d], limit);
  }
}

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental::info::kernel {

std::size_t max_work_group_size::query(const sycl::kernel& subject, const sycl::queue& where) {
  if (!is_compatible({id_of(subject)}, where.get_device())) return 0;
  return subject.get_info<sycl::info::kernel_device_specific::work_group_size>(where.get_device());
}

std::size_t max_num_work_groups::query(const sycl::kernel& subject, const sycl::queue& where,
                                       falx::detail::group_items items, std::size_t local_bytes) {
  if (!falx::detail::can_launch("max_num_work_groups", subject, where, items.count, local_bytes)) return 0;
  return falx::detail::device_of(where).concurrent_groups;
}

std::uint32_t max_sub_group_size::query(const sycl::kernel& subject, const sycl::queue& where,
                                        falx::detail::group_items items, std::size_t local_bytes) {
  if (!falx::detail::can_launch("max_sub_group_size", subject, where, items.count, local_bytes)) return 0;
  return subject.get_info<sycl::info::kernel_device_specific::max_sub_group_size>(where.get_device());
}

std::uint32_t num_sub_groups::query(const sycl::kernel& subject, const sycl::queue& where,
                                    falx::detail::group_items items, std::size_t local_bytes) {
  if (!falx::detail::can_launch("num_sub_groups", subject, where, items.count, local_bytes)) return 0;
  return static_cast<std::uint32_t>(
      falx::detail::ceil_div(items.count, max_sub_group_size::query(subject, where, items, local_bytes)));
}

} // namespace sycl::ext::oneapi::experimental::info::kernel

std::size_t sycl::ext::intel::info::kernel_device_specific::spill_memory_size::query(const sycl::kernel&,
                                                                                     const sycl::device& where) {
  falx::detail::fail(errc::feature_not_supported,
                     "kernel::get_info<spill_memory_size>: %s lacks aspect::ext_intel_spill_memory_size; "
                     "ask device::has first",
                     falx::detail::device_of(where).name.c_str());
}
