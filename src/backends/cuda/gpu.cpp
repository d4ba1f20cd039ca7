#include "backends/cuda/gpu.hpp"

#include "backends/cuda/graph.hpp"
#include "backends/cuda/shutdown.hpp"
#include "backends/cuda/stream.hpp"

#include <array>
#include <bit>
#include <cstdio>
#include <memory>

namespace falx::detail::cuda {
namespace {

/// Sub-groups whose items take different paths need the independent thread scheduling of Volta.
constexpr unsigned least_architecture = 70;

/// What every allocation of the driver has.
constexpr std::size_t driver_alignment = 256;

constexpr const char* querying = "reading the GPU's properties";

device_search search() {
  device_search found{{}, load_driver()};
  if (!found.absence.empty()) return found;
  int count = 0;
  check(driver.device_count(&count), querying);
  found.absence = "NVIDIA's driver sees no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.";
  for (int number = 0; number < count; ++number) {
    auto each = std::make_unique<gpu>(number);
    if (each->architecture >= least_architecture)
      found.devices.push_back(each.release());
    else
      found.absence = each->name + " is sm_" + std::to_string(each->architecture) + ". Falx needs sm_70 or later.";
  }
  if (!found.devices.empty()) found.absence.clear();
  return found;
}

const device_search& find_gpus() {
  static const auto& found = *new device_search(search()); // outlives the program's static objects
  return found;
}

constexpr std::array<std::string_view, 1> selector_names{"cuda"};
constexpr backend cuda_backend{sycl::backend::ext_oneapi_cuda, "Falx CUDA", selector_names, find_gpus};
[[maybe_unused]] const bool is_registered = register_backend(cuda_backend);

} // namespace

gpu::gpu(int number) {
  check(driver.device_get(&m_handle, number), querying);
  std::array<char, 256> text{};
  check(driver.device_name(text.data(), static_cast<int>(text.size()) - 1, m_handle), querying);
  check(driver.device_memory(&global_memory_bytes, m_handle), querying);
  int release = 0;
  check(driver.version(&release), querying);

  using enum device_attribute;
  backend = cuda_backend.id;
  operations = this;
  kind = device_kind::gpu;
  ordinal = static_cast<unsigned>(number);
  name = text.data();
  vendor = "NVIDIA Corporation";
  vendor_id = 0x10DE;
  driver_version = "CUDA " + std::to_string(release / 1000) + "." + std::to_string(release % 1000 / 10);
  architecture = value_of(capability_major) * 10 + value_of(capability_minor);
  version = std::to_string(architecture / 10) + "." + std::to_string(architecture % 10);
  aspects = common_aspects | aspect_set{sycl::aspect::gpu, sycl::aspect::ext_oneapi_tangle};
  format = image_format::nvptx;
  has_dedicated_local_memory = true;
  sub_groups_progress_independently = true;
  compute_units = value_of(multiprocessors);
  concurrent_groups = compute_units;
  summary = "sm_" + std::to_string(architecture) + ", " + std::to_string(compute_units) + " multiprocessors, driver " +
            driver_version;
  timer_resolution_ns = 500;
  cache_line_bytes = 128;
  max_work_group_size = value_of(max_block_threads);
  sub_group_sizes = {value_of(warp_size), 8, 16};
  dpcpp_lists_one_sub_group_size = true;
  threads_per_unit = value_of(threads_per_multiprocessor);
  clock_mhz = value_of(clock_khz) / 1000;
  cache_bytes = value_of(l2_bytes);
  local_memory_bytes = value_of(shared_bytes_opt_in);
  max_parameter_bytes = release >= 12010 ? gpu_parameter_limit : 4096;
  m_has_memory_pools = value_of(device_attribute::has_memory_pools) != 0;
  max_work_item_sizes = {value_of(max_block_z), value_of(max_block_y), value_of(max_block_x)};
  read_hardware();
}

void gpu::read_hardware() {
  using enum sycl::aspect;
  aspects = aspects | aspect_set{ext_intel_device_info_uuid, ext_intel_max_mem_bandwidth, ext_intel_memory_bus_width,
                                 ext_intel_memory_clock_rate, ext_intel_pci_address};
  check(driver.device_uuid(uuid.data(), m_handle), querying);
  int ids = 0;
  const bool has_ids = driver.device_value(&ids, device_attribute::pci_ids, m_handle) == result::success && ids != 0;
  model_id = has_ids ? static_cast<unsigned>(ids) >> 16U : architecture;
  memory_clock_mhz = value_of(device_attribute::memory_clock_khz) / 1000;
  memory_bus_bits = value_of(device_attribute::memory_bus_bits);
  registers_per_work_group = value_of(device_attribute::registers_per_block);
  std::array<char, 32> address{};
  std::snprintf(address.data(), address.size(), "%04x:%02x:%02x.0", value_of(device_attribute::pci_domain),
                value_of(device_attribute::pci_bus), value_of(device_attribute::pci_slot));
  pci_address = address.data();
}

unsigned gpu::value_of(device_attribute attribute) const {
  int value = 0;
  check(driver.device_value(&value, attribute, m_handle), querying);
  return static_cast<unsigned>(value);
}

context_handle gpu::activate() const {
  if (!m_is_open)
    std::call_once(m_context_made, [this] {
      check(driver.context_retain(&m_context, m_handle), "opening the GPU");
      finish_at_exit(m_context);
      m_is_open = true;
    });
  driver.context_set(m_context); // if this fails, so does the call that follows, with the same code
  return m_context;
}

native_handle gpu::native_context() const { return reinterpret_cast<native_handle>(activate()); }

void* gpu::allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const {
  check_process();
  activate();
  if (kind == sycl::usm::alloc::shared)
    if (void* page = m_small_shared.allocate(bytes, alignment)) return page;
  // With a byte between them, the start of one allocation is not also the end of another, and kernels can know that
  // their pointers differ. That byte may cost a page of 2 MiB, so a program with many allocations goes without.
  constexpr std::size_t most_with_gaps = 128;
  const std::size_t gap = kind == sycl::usm::alloc::device && m_allocations < most_with_gaps ? 1 : 0;
  std::size_t padded = bytes + gap + (alignment > driver_alignment ? alignment : 0);
  void* given = nullptr;
  const result code = kind == sycl::usm::alloc::device ? driver.allocate_device(&given, padded)
                      : kind == sycl::usm::alloc::shared
                          ? driver.allocate_managed(&given, padded, managed_attach_global)
                          : driver.allocate_host(&given, padded, host_memory_portable_and_mapped);
  if (code != result::success) return nullptr;
  if (kind == sycl::usm::alloc::device) ++m_allocations;
  void* aligned = given;
  std::align(alignment, bytes, aligned, padded);
  if (aligned != given) {
    const std::scoped_lock lock(m_mutex);
    m_unaligned[aligned] = given;
  }
  return aligned;
}

void gpu::deallocate(void* memory, sycl::usm::alloc kind, std::size_t) const {
  if (m_generation != process_generation()) return; // the memory is the parent's
  if (kind == sycl::usm::alloc::device) --m_allocations;
  {
    const std::scoped_lock lock(m_mutex);
    if (const auto moved = m_unaligned.extract(memory)) memory = moved.mapped();
  }
  activate();
  if (m_small_shared.owns(memory)) {
    finish(); // as the driver's own release does
    return m_small_shared.deallocate(memory, m_handle);
  }
  // These fail only when the context is lost or shut down, and then the memory is gone with it.
  if (kind == sycl::usm::alloc::host)
    driver.free_host(memory);
  else
    driver.free_device(memory);
}

std::size_t gpu::free_memory_bytes() const {
  if (m_generation != process_generation()) return 0;
  activate();
  std::size_t left = 0;
  std::size_t all = 0;
  driver.memory_left(&left, &all); // a GPU that is lost has none
  return left;
}

// A fault is left for the queues to report.
void gpu::finish() const {
  if (m_generation != process_generation()) return;
  const std::scoped_lock lock(m_capture_mutex);
  activate();
  driver.context_wait();
}

std::shared_ptr<stream> gpu::make_stream(const stream_options& options) const {
  check_process();
  activate();
  return std::make_shared<gpu_stream>(*this, options);
}

event_ptr gpu::adopt_event(native_handle event) const {
  return cuda::adopt_event(*this, std::bit_cast<event_handle>(event));
}

std::shared_ptr<const device_graph> gpu::compile_graph(std::span<const graph_step> steps) const {
  check_process();
  return cuda::compile_graph(*this, steps);
}

// It asks for the stream's GPU first, so as to open no other.
bool gpu::can_adopt_stream(native_handle stream) const {
  constexpr native_handle last_default_stream = 2; // these belong to whatever context is current
  context_handle owner = nullptr;
  if (driver.stream_context(std::bit_cast<stream_handle>(stream), &owner) != result::success || owner == nullptr)
    return stream <= last_default_stream;
  int number = -1;
  driver.context_set(owner);
  driver.context_device(&number);
  return number == m_handle && activate() == owner;
}

bool gpu::can_access_peer(const device& peer, bool atomically) const {
  const auto* other = dynamic_cast<const gpu*>(peer.operations);
  if (other == nullptr) return false;
  int value = 0;
  check(driver.peer_value(&value, atomically ? peer_attribute::atomics : peer_attribute::access, m_handle,
                          other->m_handle),
        querying);
  return value != 0;
}

void gpu::set_peer_access(const device& peer, bool enabled) const {
  context_handle other = dynamic_cast<const gpu&>(*peer.operations).activate();
  activate();
  const result code = enabled ? driver.peer_enable(other, 0) : driver.peer_disable(other);
  if (code == result::peer_access_already_enabled || code == result::peer_access_not_enabled)
    fail(sycl::errc::invalid, "Peer access from %s to %s is %s already. Enable and disable it in turn.", name.c_str(),
         peer.name.c_str(), enabled ? "enabled" : "disabled");
  check(code, "changing peer access");
}

void gpu::check_process() const {
  if (m_generation != process_generation())
    fail(sycl::errc::runtime,
         "%s was found before fork(), and a child process cannot use it. Use the CPU, or fork first.", name.c_str());
}

} // namespace falx::detail::cuda
