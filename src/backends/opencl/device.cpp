#include "backends/opencl/device.hpp"

#include "backends/opencl/stream.hpp"

#include <falx/core/config.hpp>

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace falx::detail::opencl {
namespace {

constexpr unsigned spirv_version = 14;

/// The most that a driver must accept: the size of its largest type.
constexpr std::size_t driver_alignment = 128;

bool has_extension(cl_device_id handle, const std::string& name) {
  return (ask<std::string>(driver.clGetDeviceInfo, handle, CL_DEVICE_EXTENSIONS) + ' ').find(name + ' ') !=
         std::string::npos;
}

} // namespace

std::string lack_of(cl_device_id handle) {
  const auto number = [&](cl_device_info question) { return ask<cl_ulong>(driver.clGetDeviceInfo, handle, question); };
  if (ask<std::string>(driver.clGetDeviceInfo, handle, CL_DEVICE_IL_VERSION).find("SPIR-V_1.4") == std::string::npos)
    return "SPIR-V 1.4";
  if (number(CL_DEVICE_ADDRESS_BITS) != 64) return "64-bit addresses";
  for (const char* name : {"cl_intel_unified_shared_memory", "cl_intel_required_subgroup_size",
                           "cl_khr_subgroup_ballot", "cl_khr_subgroup_shuffle"})
    if (!has_extension(handle, name)) return name;
  if (std::ranges::count(ask<std::vector<std::size_t>>(driver.clGetDeviceInfo, handle, CL_DEVICE_SUB_GROUP_SIZES_INTEL),
                         sub_group_size) == 0)
    return "sub-groups of " + std::to_string(sub_group_size);
  if (number(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL) == 0 ||
      number(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) == 0)
    return "host or shared USM";
  return {};
}

const cl_device& platform::add(cl_device_id device) {
  m_devices.push_back(device);
  return *new cl_device(*this, device, static_cast<unsigned>(m_devices.size() - 1));
}

cl_context platform::context() {
  if (!is_alive())
    fail(sycl::errc::runtime,
         "OpenCL was started before fork(), and a child process cannot use it. Use the CPU, or fork first.");
  std::call_once(m_context_made, [this] {
    m_context = checked("opening the device", driver.clCreateContext, nullptr, static_cast<cl_uint>(m_devices.size()),
                        m_devices.data(), nullptr, nullptr);
    on_exit([](int, void* self) { static_cast<platform*>(self)->finish(); }, this);
    m_is_open = true;
  });
  return m_context;
}

void platform::remember(std::shared_ptr<cl_stream> added) {
  const std::scoped_lock lock(m_mutex);
  std::erase_if(m_streams, [](const std::shared_ptr<cl_stream>& each) { return each->is_finished(); });
  m_streams.push_back(std::move(added));
}

void platform::finish() {
  if (!is_alive()) return;
  std::unique_lock lock(m_mutex);
  const std::vector<std::shared_ptr<cl_stream>> streams = m_streams;
  lock.unlock();
  for (const std::shared_ptr<cl_stream>& each : streams) each->drain();
}

cl_device::cl_device(platform& owner, cl_device_id handle, unsigned number) : m_platform(owner), m_handle(handle) {
  backend = sycl::backend::opencl;
  operations = this;
  kind = (value_of<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0 ? device_kind::gpu : device_kind::cpu;
  ordinal = number;
  name = value_of<std::string>(CL_DEVICE_NAME);
  vendor = value_of<std::string>(CL_DEVICE_VENDOR);
  vendor_id = value_of<cl_uint>(CL_DEVICE_VENDOR_ID);
  version = value_of<std::string>(CL_DEVICE_VERSION);
  driver_version = value_of<std::string>(CL_DRIVER_VERSION);
  model_id = value_of<cl_uint>(CL_DEVICE_ID_INTEL);
  aspects = read_aspects();
  format = image_format::spirv;
  architecture = spirv_version;
  may_be_default = false;
  has_dedicated_local_memory = value_of<cl_device_local_mem_type>(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
  sub_groups_progress_independently = value_of<cl_bool>(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS) != 0;
  groups_progress_independently = false;
  compute_units = value_of<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  summary = ask<std::string>(driver.clGetPlatformInfo, owner.handle(), CL_PLATFORM_NAME) + " " + driver_version + ", " +
            std::to_string(compute_units) + " compute units";
  clock_mhz = value_of<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  timer_resolution_ns = static_cast<unsigned>(value_of<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION));
  cache_line_bytes = value_of<cl_uint>(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
  global_memory_bytes = value_of<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  cache_bytes = value_of<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  local_memory_bytes = value_of<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  max_parameter_bytes = value_of<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) - other_parameter_bytes;

  // The headers size the local memory of collectives for their own limit.
  const auto limited = [](std::size_t items) {
    return static_cast<unsigned>(std::min<std::size_t>(items, detail::max_work_group_size));
  };
  max_work_group_size = limited(value_of<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  const auto sizes = value_of<std::vector<std::size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  max_work_item_sizes = {limited(sizes.at(2)), limited(sizes.at(1)), limited(sizes.at(0))};
  threads_per_unit = max_work_group_size;
  sub_group_sizes = {sub_group_size, 8, 16}; // the smaller are parts of the first
}

aspect_set cl_device::read_aspects() const {
  using enum sycl::aspect;
  aspect_set found = portable_aspects | aspect_set{kind == device_kind::gpu ? gpu : cpu};
  const auto add = [&](sycl::aspect one, bool present) { found = present ? found | aspect_set{one} : found; };
  const auto has_atomics = [&](cl_device_info memory) {
    return (value_of<cl_ulong>(memory) & CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL) != 0;
  };
  add(fp16, has_extension(m_handle, "cl_khr_fp16"));
  add(fp64, has_extension(m_handle, "cl_khr_fp64"));
  add(atomic64,
      has_extension(m_handle, "cl_khr_int64_base_atomics") && has_extension(m_handle, "cl_khr_int64_extended_atomics"));
  add(usm_atomic_host_allocations, has_atomics(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL));
  add(usm_atomic_shared_allocations, has_atomics(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL));
  add(usm_system_allocations, value_of<cl_ulong>(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL) != 0);
  add(ext_intel_device_id, model_id != 0);
  return found;
}

// The host's time is read last, so that no command seems to start before it was submitted.
std::uint64_t cl_device::clock_offset() const {
  cl_ulong on_device = 0;
  cl_ulong on_host = 0;
  check(driver.clGetDeviceAndHostTimer(m_handle, &on_device, &on_host), "reading the device's clock");
  return now_ns() - on_device;
}

void* cl_device::allocate(sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) const {
  std::size_t padded = bytes + (alignment > driver_alignment ? alignment : 0);
  void* given = kind == sycl::usm::alloc::host
                    ? driver.clHostMemAllocINTEL(context(), nullptr, padded, driver_alignment, nullptr)
                    : (kind == sycl::usm::alloc::device ? driver.clDeviceMemAllocINTEL : driver.clSharedMemAllocINTEL)(
                          context(), m_handle, nullptr, padded, driver_alignment, nullptr);
  if (given == nullptr) return nullptr;
  if (kind != sycl::usm::alloc::host) m_allocated += bytes;
  void* aligned = given;
  std::align(alignment, bytes, aligned, padded);
  if (aligned != given) {
    const std::scoped_lock lock(m_mutex);
    m_unaligned[aligned] = given;
  }
  return aligned;
}

void cl_device::deallocate(void* memory, sycl::usm::alloc kind, std::size_t bytes) const {
  if (!m_platform.is_alive()) return; // the memory is the parent's
  {
    const std::scoped_lock lock(m_mutex);
    if (const auto moved = m_unaligned.extract(memory)) memory = moved.mapped();
  }
  finish(); // programs count on that, and the driver does not know what a kernel reaches through its object
  driver.clMemFreeINTEL(context(), memory);
  if (kind != sycl::usm::alloc::host) m_allocated -= bytes;
}

std::shared_ptr<stream> cl_device::make_stream(const stream_options& options) const {
  auto made = std::make_shared<cl_stream>(*this, options);
  m_platform.remember(made);
  return made;
}

event_ptr cl_device::adopt_event(native_handle event) const {
  auto* handle = std::bit_cast<cl_event>(event);
  if (ask<cl_context>(driver.clGetEventInfo, handle, CL_EVENT_CONTEXT) != context())
    fail(sycl::errc::invalid, "make_event: the event is of another context; make it in the one that get_native gives");
  check(driver.clRetainEvent(handle), "adopting an event");
  return std::make_shared<command_event>(owned<cl_event>(handle));
}

bool cl_device::can_adopt_stream(native_handle stream) const {
  auto* queue = std::bit_cast<cl_command_queue>(stream);
  if (ask<cl_context>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) != context() ||
      ask<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != m_handle)
    return false;
  if ((ask<cl_ulong>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    fail(sycl::errc::invalid, "make_queue: the OpenCL queue is out of order; make one that is in order");
  return true;
}

void cl_device::retain(native_kind kind, native_handle object) const {
  check(kind == native_kind::context  ? driver.clRetainContext(std::bit_cast<cl_context>(object))
        : kind == native_kind::stream ? driver.clRetainCommandQueue(std::bit_cast<cl_command_queue>(object))
                                      : driver.clRetainEvent(std::bit_cast<cl_event>(object)),
        "sharing an object");
}

} // namespace falx::detail::opencl
