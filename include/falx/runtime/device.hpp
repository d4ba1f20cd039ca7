// The devices of this machine.
#pragma once

#include <falx/core/aspect.hpp>
#include <falx/core/backend.hpp>
#include <falx/core/device_code.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace falx::detail {

enum class device_kind { cpu, gpu };

/// How a sub-device was cut from its parent.
enum class partition_kind { none, equally, by_counts, by_numa_node };

/// What a back end does for one of its devices.
class device_operations;

/// What is known of a device. Its back end fills this in. Devices live as long as the process, and compare by address.
struct device {
  sycl::backend backend = sycl::backend::ext_falx_cpu;
  const device_operations* operations = nullptr;
  device_kind kind = device_kind::cpu;
  unsigned ordinal = 0; ///< among the devices of its back end

  const device* parent = nullptr; ///< of a sub-device
  partition_kind partition = partition_kind::none;
  unsigned max_sub_devices = 0;

  std::string name;
  std::string vendor;
  unsigned vendor_id = 0;
  std::string version;
  std::string driver_version;
  unsigned model_id = 0;                ///< the same for all devices of one make
  std::string pci_address;              ///< with aspect::ext_intel_pci_address
  std::array<unsigned char, 16> uuid{}; ///< with aspect::ext_intel_device_info_uuid
  std::string summary;                  ///< for falx-info: "16 threads"

  aspect_set aspects;
  image_format format = image_format::host;
  unsigned architecture = 0; ///< within the format: 90 for sm_90, 14 for SPIR-V 1.4; 0 for the host

  /// Whether its memory is the host's: it reaches all memory of the host, and the host reaches its device memory.
  bool shares_host_memory = false;
  bool has_dedicated_local_memory = false;
  bool sub_groups_progress_independently = false;
  bool groups_progress_independently = true; ///< see target/progress.hpp
  /// Whether the default selector takes it unasked.
  bool may_be_default = true;

  unsigned compute_units = 0;     ///< multiprocessors, or threads that run kernels
  unsigned threads_per_unit = 0;  ///< work-items that one unit runs at a time
  unsigned concurrent_groups = 1; ///< work-groups of any kernel that are sure to run at once, if it asks for that
  unsigned clock_mhz = 0;
  unsigned memory_clock_mhz = 0;         ///< with aspect::ext_intel_memory_clock_rate
  unsigned memory_bus_bits = 0;          ///< with aspect::ext_intel_memory_bus_width
  unsigned registers_per_work_group = 0; ///< 0 if there is no such limit
  unsigned timer_resolution_ns = 0;
  unsigned vector_bytes = 0; ///< what one work-item does best to compute at once; 0 for a scalar of any size
  unsigned cache_line_bytes = 0;
  std::size_t global_memory_bytes = 0;
  std::size_t cache_bytes = 0; ///< the last level
  std::size_t local_memory_bytes = 0;
  std::size_t max_parameter_bytes = 0;
  unsigned max_work_group_size = 0;
  std::array<unsigned, 3> max_work_item_sizes{}; ///< in SYCL's order for three dimensions: the last varies fastest
  std::vector<std::size_t> sub_group_sizes;      ///< the first is a kernel's unless it asks for another
  bool dpcpp_lists_one_sub_group_size = false;   ///< the first, where the hardware itself knows no other

  /// For choosing and naming a device. What it can do is in the members above.
  bool is_gpu() const { return kind == device_kind::gpu; }

  bool runs_host_code() const { return format == image_format::host; }

  /// The device whose memory this one has: itself, unless it is a sub-device.
  const device& root() const { return parent != nullptr ? parent->root() : *this; }
};

/// The devices that ONEAPI_DEVICE_SELECTOR leaves visible: every GPU, then the CPU. Throws if it is malformed.
std::span<const device* const> visible_devices();

/// Says that the program has such images. A back end whose format is optional looks for devices only if it has.
void offer_format(image_format format);

/// Why back ends leave out devices that their drivers list, a sentence for each.
std::vector<std::string> unusable_devices();

/// The CPU, visible or not.
const device& cpu_device();

/// Why back ends found no GPU, and what to do about it. Empty if there is one.
std::string gpu_absence();

/// What the default selector should think of `candidate`: negative if FALX_DEVICE rules it out, and highest for a GPU
/// if the program has code for it, among `formats`, and is not in checked mode. Throws if FALX_DEVICE is malformed.
int default_score(const device& candidate, format_set formats);

/// A sentence for the error that no device matched: what is visible, and which settings hide the rest.
std::string describe_device_choice();

/// An object of a back end's own API, as a number or a pointer.
using native_handle = std::uintptr_t;

/// Throws errc::backend_mismatch, naming `call`, unless `subject` belongs to `wanted`.
void require_backend(const char* call, const device& subject, sycl::backend wanted);

native_handle native_device(const device& subject);
native_handle native_context(const device& subject);

} // namespace falx::detail
