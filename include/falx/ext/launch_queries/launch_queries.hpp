// sycl_ext_oneapi_launch_queries and sycl_ext_intel_kernel_queries: the descriptors of a kernel on a queue or a device.
#pragma once

#include <falx/api/kernel.hpp>
#include <falx/api/queue.hpp>
#include <falx/core/id.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

#define SYCL_EXT_ONEAPI_LAUNCH_QUERIES 1
#define SYCL_EXT_INTEL_KERNEL_QUERIES 1

namespace falx::detail {

/// The items of a work-group, from a number or a range.
struct group_items {
  group_items(std::size_t items) : count(items) {}
  template <int Dimensions> group_items(const sycl::range<Dimensions>& local) : count(local.size()) {}
  std::size_t count;
};

/// The longest that a work-group of `subject` can be in each dimension, of as many as `sizes` has.
void find_max_work_item_sizes(const sycl::kernel& subject, const sycl::queue& where, std::span<std::size_t> sizes);

} // namespace falx::detail

// Each answer is 0 if the kernel cannot be launched so.
namespace sycl::ext::oneapi::experimental::info::kernel {

template <int Dimensions> struct max_work_item_sizes {
  using return_type = id<Dimensions>;
  static return_type query(const sycl::kernel& subject, const sycl::queue& where) {
    return_type sizes;
    falx::detail::find_max_work_item_sizes(subject, where, {&sizes[0], Dimensions});
    return sizes;
  }
};

struct max_work_group_size {
  using return_type = std::size_t;
  static return_type query(const sycl::kernel& subject, const sycl::queue& where);
};

/// How many work-groups a launch with use_root_sync is sure to be allowed. Any other launch may have more.
struct max_num_work_groups {
  using return_type = std::size_t;
  static return_type query(const sycl::kernel& subject, const sycl::queue& where, falx::detail::group_items items,
                           std::size_t local_bytes = 0);
};

/// The earlier form, for any size that can be launched.
struct max_num_work_group_sync {
  using return_type = std::size_t;
  static return_type query(const sycl::kernel& subject, const sycl::queue& where, falx::detail::group_items items = 1,
                           std::size_t local_bytes = 0) {
    return max_num_work_groups::query(subject, where, items, local_bytes);
  }
};

struct max_sub_group_size {
  using return_type = std::uint32_t;
  static return_type query(const sycl::kernel& subject, const sycl::queue& where, falx::detail::group_items items,
                           std::size_t local_bytes = 0);
};

struct num_sub_groups {
  using return_type = std::uint32_t;
  static return_type query(const sycl::kernel& subject, const sycl::queue& where, falx::detail::group_items items,
                           std::size_t local_bytes = 0);
};

} // namespace sycl::ext::oneapi::experimental::info::kernel

namespace sycl::ext::oneapi::experimental::info {
/// DPC++'s name.
namespace kernel_queue_specific = kernel;
} // namespace sycl::ext::oneapi::experimental::info

namespace sycl::ext::intel::info::kernel_device_specific {
/// No device has its aspect, so it throws errc::feature_not_supported.
struct spill_memory_size {
  using return_type = std::size_t;
  static return_type query(const sycl::kernel& subject, const sycl::device& where);
};
} // namespace sycl::ext::intel::info::kernel_device_specific
