// The command group: its action, and its submission.
#include "api/command_group.hpp"
#include "api/serial.hpp"
#include "api/service_queues.hpp"

#include <algorithm>

namespace falx::detail {

std::size_t checked_bytes(const char* call, std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes))
    fail(sycl::errc::invalid,
         "%s: %zu elements of %zu bytes are more than a size_t can count; check the size for a negative value", call,
         count, size);
  return bytes;
}

namespace {

void bind_kernel(action& work, std::span<const requirement> requirements) {
  for (kernel_launch* launch = std::get_if<kernel_launch>(&work); launch != nullptr; launch = launch->follow_up.get())
    bind_placeholders(launch->object.get(), launch->object_bytes, *launch->places, requirements);
}

command_ptr submit_group(const queue_state& queue, action& work, std::vector<command_ptr>& after,
                         group_extras& extras) {
  if (extras.kernel_handler_serial != 0) require_constants(extras, *queue.target);
  if (extras.host_task) bind_host_task(*extras.host_task, extras.requirements);
  bind_kernel(work, extras.requirements);
  if (std::holds_alternative<copy_action>(work) || std::holds_alternative<fill_action>(work))
    for (requirement& needed : extras.requirements) needed.use.reach = needed.use.touched;
  return submit_or_record(queue, std::move(work), after, extras);
}

} // namespace
} // namespace falx::detail

namespace sycl {

using falx::detail::fail;

handler::handler(falx::detail::queue_state& owner) : m_queue(&owner), m_device(owner.target) {}
handler::~handler() = default;

falx::detail::group_extras& handler::extras() {
  if (!m_extras) {
    m_extras = std::make_unique<falx::detail::group_extras>();
    m_extras->requirements.reserve(4);
  }
  return *m_extras;
}

void handler::depends_on(falx::detail::event_list events) {
  for (const event& one : events)
    if (const auto& command = falx::detail::command_of(one)) m_after.push_back(command);
}

void handler::fail_kernel_object() {
  fail(errc::invalid,
       "handler: SYCL lets no sycl::kernel of the program's own be launched or given arguments; pass the "
       "function object itself, after use_kernel_bundle(kernel.get_kernel_bundle())");
}

void handler::set_flat_kernel(falx::detail::kernel_launch&& launch) {
  if (m_first_local_serial != 0)
    for_each_serial(launch.object.get(), launch.object_bytes, *launch.places, falx::detail::serial_kind::local,
                    [&](std::byte*, std::uint64_t serial) {
                      if (serial >= m_first_local_serial)
                        fail(errc::kernel_argument,
                             "the kernel %s holds a local_accessor, but has no work-groups; launch it over an nd_range",
                             falx::detail::kernel_name(launch.signature).c_str());
                    });
  set_kernel(std::move(launch));
}

void handler::set_kernel(falx::detail::kernel_launch&& launch) {
  if (m_attributes != nullptr && m_attributes->uses_root_sync != 0) {
    // A reduction may run its work-groups in turns, and then they would never all reach the barrier.
    if (launch.scratch.uninitialized != 0 || launch.scratch.zeroed != 0 || !launch.results.empty() || launch.follow_up)
      fail(errc::feature_not_supported,
           "parallel_for: a kernel with use_root_sync cannot have a reduction; use atomic_ref");
    if (auto* grid = std::get_if<falx::detail::gpu_work>(&launch.work))
      grid->is_cooperative = true;
    else
      check_concurrent_groups(*m_device, std::get<falx::detail::cpu_work>(launch.work).count,
                              m_device->concurrent_groups);
  }
  set_action(std::move(launch));
}

void handler::set_host_task(std::shared_ptr<void> object, std::size_t bytes, const falx::detail::object_places& places,
                            bool interop, void (*call)(void*, interop_handle)) {
  void* const closure = object.get();
  auto state = std::make_shared<falx::detail::interop_state>(falx::detail::interop_state{m_device, {}});
  const auto run = [object = std::move(object), state, call](falx::detail::native_handle stream) {
    call(object.get(), interop_handle(*state, stream));
  };
  if (interop)
    set_action(falx::detail::native_action{run, true});
  else
    set_action(falx::detail::host_action{[run] { run(0); }});
  extras().host_task = {closure, bytes, &places, std::move(state), interop};
}

void handler::set_action(falx::detail::action&& work) {
  if (std::exchange(m_has_action, true))
    fail(errc::invalid,
         "submit: the command group already has a kernel, copy or host task; submit each in a group of its own");
  m_action = std::move(work);
}

std::size_t handler::reserve_local(std::size_t bytes, std::size_t alignment) {
  const std::size_t offset = falx::detail::ceil_div(m_local_bytes, alignment) * alignment;
  if (offset < m_local_bytes || __builtin_add_overflow(offset, bytes, &m_local_bytes)) m_local_bytes = SIZE_MAX;
  return offset;
}

event handler::finish() {
  falx::detail::command_ptr command;
  if (m_extras) {
    command = falx::detail::submit_group(*m_queue, m_action, m_after, *m_extras);
    if (!m_extras->kept.empty()) falx::detail::release_after(std::move(m_extras->kept), {&command, 1});
  } else {
    falx::detail::bind_kernel(m_action, {});
    command = submit(*m_queue->commands, std::move(m_action), m_after);
  }
  return falx::detail::internals::event(std::move(command), m_device, std::move(m_after));
}

} // namespace sycl
