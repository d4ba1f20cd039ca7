#include "backends/cuda/gpu.hpp"

#include "backends/cuda/stream.hpp"

#include <array>
#include <cstdlib>
#include <memory>

namespace falx::detail::cuda {
namespace {

/// Sub-groups whose items take different paths need the independent thread scheduling of Volta.
constexpr unsigned least_architecture = 70;

/// What every allocation of the driver has.
constexpr std::size_t driver_alignment = 256;

constexpr const char* querying = "reading the GPU's properties";

gpu_list search() {
  gpu_list found{{}, load_driver()};
  if (!found.absence.empty()) return found;
  int count = 0;
  check(driver.device_count(&count), querying);
  found.absence = "NVIDIA's driver sees no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.";
  for (int number = 0; number < count; ++number) {
    auto each = std::make_unique<gpu>(number);
    if (each->architecture >= least_architecture)
      found.gpus.push_back(each.release());
    else
      found.absence = each->name + " is sm_" + std::to_string(each->architecture) + ". Falx needs sm_70 or later.";
  }
  if (!found.gpus.empty()) found.absence.clear();
  return found;
}

} // namespace

gpu::gpu(int number) {
  check(driver.device_get(&m_handle, number), querying);
  std::array<char, 256> text{};
  check(driver.device_name(text.data(), static_cast<int>(text.size()) - 1, m_handle), querying);
  check(driver.device_memory(&global_memory_bytes, m_handle), querying);
  int version = 0;
  check(driver.version(&version), querying);

  using enum device_attribute;
  kind = device_kind::gpu;
  ordinal = static_cast<unsigned>(number);
  name = text.data();
  vendor = "NVIDIA Corporation";
  vendor_id = 0x10DE;
  driver_version = "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
  architecture = value_of(capability_major) * 10 + value_of(capability_minor);
  compute_units = value_of(multiprocessors);
  threads_per_unit = value_of(threads_per_multiprocessor);
  clock_mhz = value_of(clock_khz) / 1000;
  cache_bytes = value_of(l2_bytes);
  local_memory_bytes = value_of(shared_bytes_opt_in);
  max_parameter_bytes = gpu_parameter_limit;
  max_work_item_sizes = {value_of(max_block_z), value_of(max_block_y), value_of(max_block_x)};
}

unsigned gpu::value_of(device_attribute attribute) const {
  int value = 0;
  check(driver.device_value(&value, attribute, m_handle), querying);
  return static_cast<unsigned>(value);
}

context_handle gpu::activate() const {
  std::call_once(m_context_made, [this] {
    check(driver.context_retain(&m_context, m_handle), "opening the GPU");
    // Kernels that no one waited for still finish, and what they printed still appears.
    const auto finish = [](int, void* context) {
      if (driver.context_set(static_cast<context_handle>(context)) == result::success) driver.context_wait();
    };
    on_exit(finish, m_context);
  });
  driver.context_set(m_context); // if this fails, so does the call that follows, with the same code
  return m_context;
}

void* gpu::allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const {
  activate();
  if (kind == sycl::usm::alloc::shared)
    if (void* page = m_small_shared.allocate(bytes, alignment)) return page;
  std::size_t padded = bytes + (alignment > driver_alignment ? alignment : 0);
  void* given = nullptr;
  const result code = kind == sycl::usm::alloc::device ? driver.allocate_device(&given, padded)
                      : kind == sycl::usm::alloc::shared
                          ? driver.allocate_managed(&given, padded, managed_attach_global)
                          : driver.allocate_host(&given, padded, host_memory_portable_and_mapped);
  if (code != result::success) return nullptr;
  void* aligned = given;
  std::align(alignment, bytes, aligned, padded);
  if (aligned != given) {
    const std::scoped_lock lock(m_mutex);
    m_unaligned[aligned] = given;
  }
  return aligned;
}

void gpu::deallocate(void* memory, sycl::usm::alloc kind, std::size_t) const {
  {
    const std::scoped_lock lock(m_mutex);
    if (const auto moved = m_unaligned.extract(memory)) memory = moved.mapped();
  }
  activate();
  if (m_small_shared.deallocate(memory, m_handle)) return;
  // These fail only when the context is lost or shut down, and then the memory is gone with it.
  if (kind == sycl::usm::alloc::host)
    driver.free_host(memory);
  else
    driver.free_device(memory);
}

std::shared_ptr<stream> gpu::make_stream(bool profiling) const { return cuda::make_stream(*this, profiling); }

const gpu_list& find_gpus() {
  static const auto& found = *new gpu_list(search()); // outlives the program's static objects
  return found;
}

} // namespace falx::detail::cuda
