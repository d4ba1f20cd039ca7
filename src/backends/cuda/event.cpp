#include "backends/cuda/stream.hpp"

#include <bit>
#include <cassert>

namespace falx::detail::cuda {
namespace {

constexpr const char* waiting = "waiting for the GPU";

class adopted_event final : public gpu_event {
public:
  adopted_event(const gpu& where, event_handle event) : m_where(where), m_event(event) {}

  bool is_known_reached() const override { return m_is_reached; }

  bool is_reached() override { return m_is_reached || ask(driver.event_query); }
  void wait() override { static_cast<void>(m_is_reached || ask(driver.event_wait)); }

  // It is in no timed queue.
  std::uint64_t start_time() override { return 0; }
  std::uint64_t end_time() override { return 0; }

  native_handle native() override { return std::bit_cast<native_handle>(m_event); }
  event_handle pending() override { return m_is_reached ? nullptr : m_event; }

private:
  bool ask(result (*call)(event_handle)) {
    m_where.activate();
    const result answer = call(m_event);
    if (answer == result::not_ready) return false;
    m_is_reached = true;
    check(answer, waiting);
    return true;
  }

  const gpu& m_where;
  event_handle m_event;
  std::atomic<bool> m_is_reached{false};
};

} // namespace

event_handle command_event::recorded() {
  const std::scoped_lock lock(m_owner->m_mutex);
  m_owner->m_last_asked = m_owner->m_issued.load();
  if (!m_end) {
    m_owner->m_where.activate();
    m_end = record_event(m_owner->m_handle, false);
  }
  return m_end.get();
}

event_handle command_event::pending() { return is_known_reached() ? nullptr : recorded(); }

native_handle command_event::native() { return std::bit_cast<native_handle>(recorded()); }

bool command_event::is_reached() {
  event_handle end = pending();
  return end == nullptr || m_owner->ask(driver.event_query, end, m_ticket);
}

void command_event::wait() {
  if (is_known_reached()) return;
  std::unique_lock lock(m_owner->m_mutex);
  event_handle end = m_end.get();
  const std::uint64_t ticket = m_ticket;
  lock.unlock();
  if (end != nullptr)
    m_owner->ask(driver.event_wait, end, ticket);
  else
    m_owner->ask(driver.stream_wait, m_owner->m_handle, ticket);
}

std::uint64_t command_event::start_time() {
  assert(m_start);
  m_owner->m_where.activate();
  if (!is_known_reached()) check(driver.event_wait(m_start.get()), waiting);
  return m_origin->ns + nanoseconds_between(m_origin->event.get(), m_start.get());
}

// From the start, not from the origin: the shorter span is the more precise.
std::uint64_t command_event::end_time() {
  wait();
  const std::uint64_t start = start_time();
  return start + nanoseconds_between(m_start.get(), m_end.get());
}

event_ptr adopt_event(const gpu& where, event_handle event) { return std::make_shared<adopted_event>(where, event); }

} // namespace falx::detail::cuda
