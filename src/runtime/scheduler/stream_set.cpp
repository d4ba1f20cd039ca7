#include "runtime/scheduler/stream_set.hpp"

#include "runtime/backend.hpp"
#include "runtime/scheduler/graph.hpp"

#include <cassert>
#include <utility>

namespace falx::detail {

stream_set::stream_set(const device& target, const stream_options& options, std::size_t stream_limit)
    : m_target(&target), m_options(options), m_streams{target.operations->make_stream(options)},
      m_placer(stream_limit) {
  assert(m_streams[0] && (stream_limit == 1 || !options.native));
}

stream_set::~stream_set() {
  for (const std::shared_ptr<stream>& each : streams()) each->close();
}

issued_command stream_set::issue(const action& work, std::span<const command_ptr> after) {
  for (std::size_t each = 0; each < m_open; ++each)
    if (m_streams[each]->is_known_idle()) m_placer.retire(each);
  for (const command_ptr& earlier : after)
    if (earlier) add_dependency(earlier->issued);
  add_dependency(m_barrier);
  const auto* barrier = std::get_if<barrier_action>(&work);
  if (barrier != nullptr && barrier->follows_all) add_busy_streams();
  issued_command made = issue_placed(work, m_placer.place(m_own_positions));
  if (barrier != nullptr) m_barrier = made;
  return made;
}

issued_command stream_set::issue_behind(const issued_command& earlier) {
  add_dependency(earlier);
  issued_command made = issue_placed({}, m_placer.place_on(earlier.position.stream, m_own_positions));
  if (m_placer.has_choice() || earlier.position.stream == 0) return made;
  add_dependency(made);
  return issue_placed({}, m_placer.place_on(0, m_own_positions));
}

void stream_set::keep_to_first_stream() {
  if (!m_placer.has_choice()) return;
  m_placer.keep_to_first_stream();
  add_busy_streams();
  issue_placed({}, m_placer.place(m_own_positions));
}

void stream_set::add_dependency(const issued_command& earlier) {
  if (!earlier.event || earlier.event->is_known_reached()) return;
  if (earlier.set != this) return m_waits.push_back(earlier.event);
  m_own_positions.push_back(earlier.position);
  m_own_events.push_back(&earlier.event);
}

void stream_set::add_busy_streams() {
  for (const stream_position& end : m_placer.busy_ends()) {
    m_own_positions.push_back(end);
    m_own_events.emplace_back();
  }
}

issued_command stream_set::issue_placed(const action& work, const placement& chosen) {
  // An event that stayed here would count as wanted, and so be recorded.
  const auto forget = [](stream_set* self) {
    self->m_own_positions.clear();
    self->m_own_events.clear();
    self->m_waits.clear();
  };
  const std::unique_ptr<stream_set, decltype(forget)> at_end(this, forget);

  // A loop, since the placer counts a stream as open even if making it threw.
  for (; m_open < m_placer.open_streams(); ++m_open) m_streams[m_open] = m_target->operations->make_stream(m_options);
  for (const std::size_t i : chosen.waits)
    m_waits.push_back(m_own_events[i] != nullptr ? *m_own_events[i]
                                                 : m_streams[m_own_positions[i].stream]->issue({}, {}, true));
  return {m_streams[chosen.position.stream]->issue(work, m_waits, chosen.continues_chain), this, chosen.position};
}

} // namespace falx::detail
