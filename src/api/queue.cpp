#include <falx/api/internals.hpp>

#include <algorithm>

namespace falx::detail {

namespace {

queue_options options_of(const sycl::property_list& list, sycl::async_handler on_error) {
  using namespace sycl::ext::oneapi::property::queue;
  queue_options options{.in_order = list.has_property<sycl::property::queue::in_order>(),
                        .profiling = list.has_property<sycl::property::queue::enable_profiling>(),
                        .handler = std::move(on_error)};
  if (options.profiling && list.has_property<discard_events>())
    fail(sycl::errc::invalid, "queue: with discard_events there are no events for enable_profiling; drop one of them");
  if (int{list.has_property<priority_low>()} + int{list.has_property<priority_normal>()} +
          int{list.has_property<priority_high>()} >
      1)
    fail(sycl::errc::invalid, "queue: the properties give several priorities; keep one");
  if (list.has_property<sycl::ext::intel::property::queue::immediate_command_list>() &&
      list.has_property<sycl::ext::intel::property::queue::no_immediate_command_list>())
    fail(sycl::errc::invalid,
         "queue: immediate_command_list and no_immediate_command_list contradict; drop one of them");
  if (list.has_property<priority_low>()) options.priority = queue_priority::low;
  if (list.has_property<priority_high>()) options.priority = queue_priority::high;
  if (list.has_property<adopted_stream>()) options.native_stream = list.get_property<adopted_stream>().stream;
  return options;
}

} // namespace

queue_state::queue_state(sycl::context owner, const device& where, sycl::property_list list, queue_options options)
    : context(std::move(owner)), target(&where), properties(std::move(list)),
      commands(make_queue(where, std::move(options))) {}

queue_state::~queue_state() { close_queue(*commands); }

} // namespace falx::detail

namespace sycl {

queue::queue(const device& where, const property_list& list) : queue(where, async_handler(), list) {}
queue::queue(const device& where, const async_handler& on_error, const property_list& list)
    : queue(where.get_platform().khr_get_default_context(), where, on_error, list) {}
queue::queue(const context& owner, const device& where, const property_list& list)
    : queue(owner, where, async_handler(), list) {}

queue::queue(const context& owner, const device& where, const async_handler& on_error, const property_list& list) {
  const falx::detail::context_state& shared = falx::detail::internals::state(owner);
  const falx::detail::device& facts = falx::detail::device_of(where);
  if (!shared.has(where))
    falx::detail::fail(errc::invalid, "queue: %s is not in the context; choose one of context::get_devices()",
                       facts.name.c_str());
  m_state = std::make_shared<falx::detail::queue_state>(
      owner, facts, list, falx::detail::options_of(list, on_error ? on_error : shared.on_error));
}

backend queue::get_backend() const noexcept { return get_device().get_backend(); }
context queue::get_context() const { return m_state->context; }
device queue::get_device() const { return device(*m_state->target); }
bool queue::is_in_order() const { return has_property<property::queue::in_order>(); }
const property_list& queue::properties() const noexcept { return m_state->properties; }

void queue::wait() { falx::detail::wait(*m_state->commands); }
void queue::throw_asynchronous() { report_errors(*m_state->commands); }
bool queue::khr_empty() const { return is_idle(*m_state->commands); }

void queue::wait_and_throw() {
  wait();
  throw_asynchronous();
}

event queue::memcpy(void* to, const void* from, std::size_t bytes, event_list after) {
  return submit_after(after, [&](handler& commands) { commands.memcpy(to, from, bytes); });
}

event queue::memset(void* to, int value, std::size_t bytes, event_list after) {
  return submit_after(after, [&](handler& commands) { commands.memset(to, value, bytes); });
}

event queue::prefetch(const void* memory, std::size_t bytes, event_list after) {
  return submit_after(after, [&](handler& commands) { commands.prefetch(memory, bytes); });
}

event queue::mem_advise(const void* memory, std::size_t bytes, int advice, event_list after) {
  return submit_after(after, [&](handler& commands) { commands.mem_advise(memory, bytes, advice); });
}

namespace info::queue {
sycl::context context::query(const sycl::queue& subject) { return subject.get_context(); }
sycl::device device::query(const sycl::queue& subject) { return subject.get_device(); }
} // namespace info::queue

} // namespace sycl
