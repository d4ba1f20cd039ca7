#include "backends/opencl/stream.hpp"

#include "runtime/failure_text.hpp"

#include <algorithm>
#include <bit>

namespace falx::detail::opencl {
namespace {

constexpr const char* waiting = "waiting for the device";

/// A command that has failed has a negative status.
cl_int status_of(cl_event event) {
  return ask<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

cl_command_queue open_queue(const cl_device& where, const stream_options& options) {
  if (options.native) {
    where.retain(native_kind::stream, *options.native);
    return std::bit_cast<cl_command_queue>(*options.native);
  }
  const std::array<cl_queue_properties, 3> timed{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  return checked("making a queue", driver.clCreateCommandQueueWithProperties, where.context(), where.handle(),
                 options.timed ? timed.data() : nullptr);
}

} // namespace

cl_stream::cl_stream(const cl_device& where, const stream_options& options)
    : m_where(where), m_queue(open_queue(where, options)), m_is_shared(options.native.has_value()) {
  if (options.timed) m_clock_offset = where.clock_offset();
}

// The platform has kept it until it was finished.
cl_stream::~cl_stream() {
  for (const block& each : {m_uninitialized, m_zeroed, m_claim, m_report})
    if (each.memory != nullptr) driver.clMemFreeINTEL(m_where.context(), each.memory);
}

void cl_stream::admit(const action& work) {
  for (const auto* step = std::get_if<kernel_launch>(&work); step != nullptr; step = step->follow_up.get())
    find_kernel(m_where, *step);
}

event_ptr cl_stream::issue(const action& work, std::span<const event_ptr> after, bool /*continues_chain*/) {
  m_where.context(); // which refuses a forked child
  std::vector<cl_event> earlier;
  for (const event_ptr& each : after) {
    if (const auto* own = dynamic_cast<command_event*>(each.get()))
      earlier.push_back(own->handle());
    else
      each->wait(); // only the host can wait for another back end
  }

  const std::scoped_lock lock(m_mutex);
  command_writer out(m_queue.get(), std::move(earlier));
  if (const auto* launch = std::get_if<kernel_launch>(&work))
    append(*launch, out);
  else if (const auto* copy = std::get_if<copy_action>(&work))
    out.copy(*copy);
  else if (const auto* fill = std::get_if<fill_action>(&work))
    out.fill(*fill);
  if (!out.first) out.enqueue("ordering commands", driver.clEnqueueMarkerWithWaitList);
  check(driver.clFlush(m_queue.get()), "starting a command");

  auto made = std::make_shared<command_event>(shared_from_this(), ++m_issued, out);
  m_where.retain(native_kind::event, made->native());
  m_last.reset(made->handle());
  return made;
}

void cl_stream::append(const kernel_launch& launch, command_writer& out) {
  using enum sycl::usm::alloc;
  gpu_header header{{},
                    {reserve(m_uninitialized, device, launch.scratch.uninitialized, out),
                     reserve(m_zeroed, device, launch.scratch.zeroed, out)},
                    {}};
  for (const kernel_launch* step = &launch; step != nullptr; step = step->follow_up.get()) {
    built_kernel& kernel = find_kernel(m_where, *step);
    if (kernel.entry->can_fail)
      header.failure = {reinterpret_cast<unsigned*>(reserve(m_claim, device, sizeof(unsigned), out)),
                        reinterpret_cast<failure_report*>(reserve(m_report, host, sizeof(failure_report), out)),
                        step->signature};
    enqueue(m_where, kernel, *step, header, out);
  }
  // A kernel that fails does not clean up.
  if (header.failure.report != nullptr && launch.scratch.zeroed > 0)
    out.clear(header.scratch.zeroed, launch.scratch.zeroed);
}

// A stream's launches run one after another, so they can all use the same block. A new one is all zero.
std::byte* cl_stream::reserve(block& room, sycl::usm::alloc kind, std::size_t bytes, command_writer& out) {
  if (bytes <= room.bytes) return static_cast<std::byte*>(room.memory);
  if (room.memory != nullptr) {
    check(driver.clFinish(m_queue.get()), waiting);
    driver.clMemFreeINTEL(m_where.context(), std::exchange(room, {}).memory);
  }
  constexpr const char* allocating = "allocating a kernel's scratch memory";
  constexpr cl_uint alignment = 128;
  const std::size_t rounded = std::bit_ceil(std::max<std::size_t>(bytes, 4096));
  if (kind == sycl::usm::alloc::host) {
    room = {checked(allocating, driver.clHostMemAllocINTEL, m_where.context(), nullptr, rounded, alignment), rounded};
    std::fill_n(static_cast<std::byte*>(room.memory), rounded, std::byte{});
  } else {
    room = {checked(allocating, driver.clDeviceMemAllocINTEL, m_where.context(), m_where.handle(), nullptr, rounded,
                    alignment),
            rounded};
    out.clear(room.memory, rounded);
  }
  return static_cast<std::byte*>(room.memory);
}

void cl_stream::learn(std::uint64_t ticket) {
  std::uint64_t known = m_reached;
  while (known < ticket && !m_reached.compare_exchange_weak(known, ticket)) {
  }
  const std::scoped_lock lock(m_mutex);
  auto* report = static_cast<failure_report*>(m_report.memory);
  const char* signature =
      report != nullptr ? std::atomic_ref(report->signature).load(std::memory_order_acquire) : nullptr;
  if (signature == nullptr) return;
  const sycl::exception error =
      kernel_failure(signature, report->item, describe_line(report->file, report->line), report->text);
  report->signature = nullptr;
  command_writer(m_queue.get(), {}).clear(m_claim.memory, sizeof(unsigned));
  check(driver.clFinish(m_queue.get()), waiting); // that command has no ticket
  throw error;
}

bool cl_stream::is_idle() {
  std::unique_lock lock(m_mutex);
  const std::uint64_t last = m_issued;
  if (m_last && status_of(m_last.get()) > CL_COMPLETE) return false;
  lock.unlock();
  learn(last);
  return true;
}

void cl_stream::wait() {
  const std::uint64_t last = m_issued;
  if (last <= m_reached && !m_is_shared) return;
  const cl_int code = driver.clFinish(m_queue.get());
  learn(last);
  check(code, waiting);
}

void cl_stream::drain() {
  if (m_is_shared || !is_known_idle()) driver.clFinish(m_queue.get());
}

bool cl_stream::is_finished() {
  if (!m_is_closed) return false;
  const std::scoped_lock lock(m_mutex);
  return !m_last || status_of(m_last.get()) <= CL_COMPLETE;
}

native_handle cl_stream::native() {
  m_is_shared = true;
  return reinterpret_cast<native_handle>(m_queue.get());
}

bool command_event::is_reached() {
  if (!is_known_reached() && status_of(handle()) > CL_COMPLETE) return false;
  wait();
  return true;
}

void command_event::wait() {
  if (is_known_reached()) return;
  cl_event end = handle();
  const cl_int code = driver.clWaitForEvents(1, &end);
  m_is_reached = true;
  if (m_owner) m_owner->learn(m_ticket);
  check(code, waiting);
}

// OpenCL gives no time of a command until it is complete.
std::uint64_t command_event::time_of(cl_event event, cl_profiling_info which) {
  wait();
  if (!m_owner || !m_owner->m_clock_offset) return 0;
  return ask<cl_ulong>(driver.clGetEventProfilingInfo, event, which) + *m_owner->m_clock_offset;
}

} // namespace falx::detail::opencl
