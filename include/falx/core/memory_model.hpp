// The enumerations of SYCL's memory model and of access to memory.
#pragma once

namespace sycl {

enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

enum class memory_scope { work_item, sub_group, work_group, device, system };

inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

enum class access_mode { read, write, read_write, discard_write, discard_read_write, atomic };

enum class target {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  image,
  host_image,
  image_array,
  global_buffer = device
};

namespace access {

using mode = access_mode;
using target = sycl::target;

enum class address_space {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space,
  // Parts of the global space.
  ext_intel_global_device_space,
  ext_intel_global_host_space
};
enum class decorated { no, yes, legacy };
enum class placeholder { false_t, true_t };
enum class fence_space { local_space, global_space, global_and_local };

} // namespace access

namespace usm {
enum class alloc { host, device, shared, unknown };
} // namespace usm

} // namespace sycl
