#include <falx/api/internals.hpp>

#include <atomic>

namespace falx::detail {

sycl::event internals::event(command_ptr command, const device* where, std::vector<command_ptr> wait_list) {
  sycl::event made(std::move(command), where);
  if (!wait_list.empty()) made.m_wait_list = std::make_shared<const std::vector<command_ptr>>(std::move(wait_list));
  return made;
}

sycl::event event_of(command_ptr command, const device& where) { return internals::event(std::move(command), &where); }

namespace {

std::uint64_t time_of(const sycl::event& subject, command_time which) {
  if (!command_of(subject))
    fail(sycl::errc::invalid, "event::get_profiling_info: the event is default-constructed; use one from a queue with "
                              "property::queue::enable_profiling");
  return profile(*command_of(subject), which);
}

} // namespace
} // namespace falx::detail

namespace sycl {

event::event() noexcept {
  static std::atomic<std::uintptr_t> next{1};
  m_identity = next.fetch_add(2, std::memory_order_relaxed);
}

event::event(falx::detail::command_ptr command, const falx::detail::device* where) noexcept
    : m_command(std::move(command)), m_device(where), m_identity(reinterpret_cast<std::uintptr_t>(m_command.get())) {}

backend event::get_backend() const noexcept {
  if (m_device != nullptr) return device(*m_device).get_backend();
  try {
    return device(falx::detail::default_device(falx::detail::all_formats)).get_backend();
  } catch (const exception&) { // there is no default device
    return backend::ext_falx_cpu;
  }
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> events;
  if (m_wait_list)
    for (const auto& command : *m_wait_list) events.push_back(falx::detail::internals::event(command, m_device));
  return events;
}

void event::wait() const {
  if (m_command) falx::detail::wait(*m_command);
}

void event::wait_and_throw() const {
  wait();
  if (m_wait_list)
    for (const auto& command : *m_wait_list) falx::detail::report_errors(*command);
  if (m_command) falx::detail::report_errors(*m_command);
}

void event::wait(const std::vector<event>& events) {
  for (const event& one : events) one.wait();
}

void event::wait_and_throw(const std::vector<event>& events) {
  wait(events);
  for (const event& one : events) one.wait_and_throw();
}

namespace info {

event_command_status event::command_execution_status::query(const sycl::event& subject) {
  using falx::detail::command_status;
  const auto& command = falx::detail::command_of(subject);
  const command_status now = command ? falx::detail::status(*command) : command_status::complete;
  if (now == command_status::submitted) return event_command_status::submitted;
  return now == command_status::running ? event_command_status::running : event_command_status::complete;
}

namespace event_profiling {
using falx::detail::command_time;
std::uint64_t command_submit::query(const sycl::event& subject) {
  return falx::detail::time_of(subject, command_time::submitted);
}
std::uint64_t command_start::query(const sycl::event& subject) {
  return falx::detail::time_of(subject, command_time::started);
}
std::uint64_t command_end::query(const sycl::event& subject) {
  return falx::detail::time_of(subject, command_time::ended);
}
} // namespace event_profiling

} // namespace info
} // namespace sycl
