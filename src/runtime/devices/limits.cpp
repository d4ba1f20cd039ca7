#include <falx/runtime/limits.hpp>

#include <falx/core/exception.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

namespace falx::detail {
namespace {

std::string spelled(std::span<const std::size_t> sizes) {
  std::string text;
  for (const std::size_t size : sizes) text += (text.empty() ? "{" : ", ") + std::to_string(size);
  return text + "}";
}

bool is_empty(std::span<const std::size_t> extent) { return std::ranges::count(extent, 0) > 0; }

} // namespace

void check_range(std::span<const std::size_t> extent, std::span<const std::size_t> offset) {
  if (is_empty(extent)) return;
  std::size_t items = 1;
  for (std::size_t d = 0; d < extent.size(); ++d) {
    if (__builtin_mul_overflow(items, extent[d], &items) || items > PTRDIFF_MAX)
      fail(sycl::errc::nd_range,
           "parallel_for: the range %s has more than %td work-items. Look for a negative size or an overflow.",
           spelled(extent).c_str(), PTRDIFF_MAX);
    if (offset[d] > SIZE_MAX - extent[d])
      fail(sycl::errc::nd_range, "parallel_for: the range %s at offset %s has ids above %zu. Use a smaller offset.",
           spelled(extent).c_str(), spelled(offset).c_str(), SIZE_MAX);
  }
}

void check_work_group(const device& where, std::span<const std::size_t> global, std::span<const std::size_t> local,
                      std::size_t local_bytes) {
  if (local_bytes > where.local_memory_bytes)
    fail(sycl::errc::memory_allocation,
         "parallel_for: the kernel asks for %zu bytes of local memory, and %s has %zu. Use smaller local accessors.",
         local_bytes, where.name.c_str(), where.local_memory_bytes);
  if (is_empty(local) && is_empty(global)) return;

  const auto limits = std::span(where.max_work_item_sizes).last(local.size());
  std::size_t items = 1;
  for (std::size_t d = 0; d < local.size(); ++d) {
    if (local[d] == 0 || global[d] % local[d] != 0)
      fail(sycl::errc::nd_range,
           "parallel_for: the local range %s does not divide the global range %s. "
           "Round the global range up to a multiple, and test the id in the kernel.",
           spelled(local).c_str(), spelled(global).c_str());
    if (local[d] > limits[d])
      fail(sycl::errc::nd_range,
           "parallel_for: the local range %s is over the limit of %u in dimension %zu on %s. Use a smaller work-group.",
           spelled(local).c_str(), limits[d], d, where.name.c_str());
    items *= local[d];
  }
  if (items > where.max_work_group_size)
    fail(sycl::errc::nd_range,
         "parallel_for: the local range %s has %zu work-items, and the limit is %u. Use a smaller work-group.",
         spelled(local).c_str(), items, where.max_work_group_size);
}

void check_concurrent_groups(const device& where, std::size_t groups, std::size_t most) {
  if (groups > most)
    fail(sycl::errc::nd_range,
         "parallel_for: the kernel has use_root_sync and %zu work-groups, and %s runs at most %zu at once. Ask the "
         "kernel for max_num_work_groups.",
         groups, where.name.c_str(), most);
}

} // namespace falx::detail
