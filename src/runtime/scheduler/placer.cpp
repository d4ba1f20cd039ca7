#include "runtime/scheduler/placer.hpp"

#include <algorithm>
#include <cassert>

namespace falx::detail {

placer::placer(std::size_t stream_limit) : m_limit(stream_limit) { assert(m_limit >= 1 && m_limit <= max_streams); }

std::size_t placer::choose(std::span<const stream_position> after) const {
  if (m_limit == 1) return 0;
  stream_position chain;
  for (const stream_position& earlier : after)
    if (earlier.ticket == end_of(earlier.stream) && !is_idle(earlier.stream) && earlier.ticket > chain.ticket)
      chain = earlier;
  if (chain.ticket != 0) return chain.stream;

  std::size_t stalest = 0;
  for (std::size_t stream = 0; stream < m_open; ++stream) {
    if (is_idle(stream)) return stream;
    if (end_of(stream) < end_of(stalest)) stalest = stream;
  }
  return m_open < m_limit ? m_open : stalest;
}

placement placer::place(std::span<const stream_position> after) { return place_on(choose(after), after); }

placement placer::place_on(std::size_t stream, std::span<const stream_position> after) {
  assert(stream <= m_open && stream < max_streams);
  m_open = std::max(m_open, stream + 1);
  auto& follows = m_streams[stream].follows;
  placement made{{stream, ++m_tickets}, {}};

  for (std::size_t i = 0; i < after.size(); ++i) {
    assert(after[i].stream < m_open && after[i].ticket <= end_of(after[i].stream));
    made.continues_chain = made.continues_chain || after[i] == stream_position{stream, end_of(stream)};
    if (after[i].ticket > std::max(follows[after[i].stream], m_streams[after[i].stream].retired))
      made.waits.push_back(i);
  }
  // The latest first, since waiting for it may cover earlier ones.
  std::ranges::sort(made.waits, std::greater{}, [&](std::size_t i) { return after[i].ticket; });
  std::size_t needed = 0;
  for (const std::size_t i : made.waits) {
    const auto [other, ticket] = after[i];
    if (ticket <= follows[other]) continue;
    made.waits[needed++] = i;
    follows[other] = ticket;
    // What a command follows is remembered only while it is the end of its stream.
    if (ticket == end_of(other))
      std::ranges::transform(follows, m_streams[other].follows, follows.begin(), std::ranges::max);
  }
  made.waits.resize(needed);
  follows[stream] = made.position.ticket;
  return made;
}

void placer::retire(std::size_t stream) { m_streams[stream].retired = end_of(stream); }

std::vector<stream_position> placer::busy_ends() const {
  std::vector<stream_position> ends;
  for (std::size_t stream = 0; stream < m_open; ++stream)
    if (!is_idle(stream)) ends.push_back({stream, end_of(stream)});
  return ends;
}

} // namespace falx::detail
