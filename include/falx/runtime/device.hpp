// The devices of this machine.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

namespace falx::detail {

enum class device_kind { cpu, gpu };

/// What is known of a device. Devices live as long as the process, and compare by address.
struct device {
  device_kind kind = device_kind::cpu;
  unsigned ordinal = 0; ///< among the devices of its kind; for a GPU, CUDA's number
  std::string name;
  std::string vendor;
  unsigned vendor_id = 0;
  std::string driver_version;
  unsigned architecture = 0;     ///< 90 for sm_90; 0 for the CPU
  unsigned compute_units = 0;    ///< multiprocessors, or threads that run kernels
  unsigned threads_per_unit = 0; ///< work-items that one unit runs at a time
  unsigned clock_mhz = 0;
  std::size_t global_memory_bytes = 0;
  std::size_t cache_bytes = 0; ///< the last level
  std::size_t local_memory_bytes = 0;
  std::size_t max_parameter_bytes = 0;
  std::array<unsigned, 3> max_work_item_sizes{}; ///< in SYCL's order for three dimensions: the last varies fastest

  bool is_gpu() const { return kind == device_kind::gpu; }
};

/// The devices that ONEAPI_DEVICE_SELECTOR leaves visible: every GPU, then the CPU. Throws if it is malformed.
std::span<const device* const> visible_devices();

/// The CPU, visible or not.
const device& cpu_device();

/// Why no GPU was found, and what to do about it. Empty if there is one.
const std::string& gpu_absence();

/// What the default selector should think of `candidate`: negative if FALX_DEVICE rules it out, and highest for a GPU
/// if the program has GPU code and is not in checked mode. Throws if FALX_DEVICE is malformed.
int default_score(const device& candidate, bool program_has_gpu_code);

/// A sentence for the error that no device matched: what is visible, and which settings hide the rest.
std::string describe_device_choice();

/// The CUcontext of a GPU, which is its primary context.
void* native_context(const device& gpu);

} // namespace falx::detail
