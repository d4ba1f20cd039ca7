#include "backends/cpu/rendezvous.hpp"

#include "backends/cpu/lane_values.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>
#include <sstream>

namespace falx::detail::cpu {
namespace {

std::uint64_t team_of(const wait_request& request) {
  return request.kind == team_kind::lanes ? request.mask : all_lanes;
}

bool same_collective(const wait_request& a, const wait_request& b) {
  if (a.gathering || b.gathering) return a.gathering == b.gathering && a.site == b.site;
  return (a.kind == team_kind::work_group) == (b.kind == team_kind::work_group) && team_of(a) == team_of(b) &&
         a.size == b.size;
}

} // namespace

void rendezvous::begin(std::uint32_t size, std::uint32_t first) {
  assert(first < size && size <= m_requests.size());
  m_size = size;
  m_started = first;
  m_live = size - first;
  m_at_work_group = m_ready_head = m_ready_tail = 0;
  for (std::uint32_t base = 0; base < size; base += m_width)
    m_sub_groups[sub_group_of(base)] = {
        lanes_below(std::min(size - base, m_width)) & ~lanes_below(std::max(first, base) - base), 0, 0};
  if (m_shuffle == nullptr) return;
  const auto waiting = std::span(m_start_order).subspan(first, size - first);
  std::iota(waiting.begin(), waiting.end(), first);
  std::ranges::shuffle(waiting, *m_shuffle);
}

// Resuming before starting keeps few stacks in use: a kernel that only waits for sub-groups needs those of one.
std::optional<std::uint32_t> rendezvous::next() {
  if (m_ready_head != m_ready_tail) return m_ready[m_ready_head++ % m_ready.size()];
  if (m_started < m_size) return m_shuffle != nullptr ? m_start_order[m_started++] : m_started++;
  return std::nullopt;
}

void rendezvous::wait(std::uint32_t item, wait_request& request) {
  sub_group_state& state = m_sub_groups[sub_group_of(item)];
  const std::uint64_t lane = lane_bit(lane_of(item));
  assert((state.live & ~state.waiting & lane) != 0 && "only a running item can wait");
  m_requests[item] = &request;
  state.waiting |= lane;
  if (request.kind == team_kind::work_group) {
    ++m_at_work_group;
    settle_work_group();
  } else {
    state.for_lanes |= lane;
    if (!request.gathering) settle_lane(item);
  }
  if (state.for_lanes != 0 && state.waiting == state.live) settle_sub_group(item - lane_of(item));
}

void rendezvous::retire(std::uint32_t item) {
  sub_group_state& state = m_sub_groups[sub_group_of(item)];
  assert(((state.live & ~state.waiting) >> lane_of(item) & 1U) != 0 && "only a running item can return");
  state.live &= ~lane_bit(lane_of(item));
  --m_live;
  settle_work_group();
  if (state.for_lanes != 0 && state.waiting == state.live) settle_sub_group(item - lane_of(item));
}

void rendezvous::settle_work_group() {
  if (m_at_work_group != m_live || m_live == 0) return;
  std::size_t count = 0;
  for (std::uint32_t base = 0; base < m_size; base += m_width)
    for_each_lane(m_sub_groups[sub_group_of(base)].live,
                  [&](std::uint32_t lane) { m_members[count++] = static_cast<std::uint16_t>(base + lane); });
  const std::span<std::uint16_t> items(m_members.data(), count);
  const std::size_t size = m_requests[items[0]]->size;
  if (std::any_of(items.begin(), items.end(), [&](auto item) { return m_requests[item]->size != size; })) return;
  for (std::uint32_t base = 0; base < m_size; base += m_width) m_sub_groups[sub_group_of(base)].waiting = 0;
  m_at_work_group = 0;
  release(items, items);
}

/// Releases the team of `item` if it is complete. Lanes that are gathering are complete as they are.
void rendezvous::settle_lane(std::uint32_t item) {
  const std::uint32_t first = item - lane_of(item);
  const sub_group_state& state = m_sub_groups[sub_group_of(item)];
  const wait_request& request = *m_requests[item];
  const std::uint64_t team = team_of(request) | lane_bit(lane_of(item));
  const std::uint64_t expected = request.gathering ? state.for_lanes : team & state.live;
  if ((expected & ~state.for_lanes) != 0) return;
  std::uint64_t present = 0;
  for_each_lane(expected, [&](std::uint32_t lane) {
    if (same_collective(request, *m_requests[first + lane])) present |= lane_bit(lane);
  });
  if (request.gathering) for_each_lane(present, [&](std::uint32_t lane) { m_requests[first + lane]->mask = present; });
  if (request.gathering || present == expected) release_lanes(first, present, team);
}

/// No lane of this sub-group can run: lets go those that gather, and the teams whose missing members have returned.
void rendezvous::settle_sub_group(std::uint32_t first) {
  const sub_group_state& state = m_sub_groups[sub_group_of(first)];
  for_each_lane(state.for_lanes, [&](std::uint32_t lane) {
    if ((state.for_lanes >> lane & 1U) != 0) settle_lane(first + lane);
  });
}

void rendezvous::release_lanes(std::uint32_t first, std::uint64_t lanes, std::uint64_t team) {
  std::array<std::uint16_t, largest_sub_group> ranks{};
  std::size_t count = 0;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    ranks[count] = static_cast<std::uint16_t>(team == all_lanes ? lane : std::popcount(team & lanes_below(lane)));
    m_members[count++] = static_cast<std::uint16_t>(first + lane);
  });
  sub_group_state& state = m_sub_groups[sub_group_of(first)];
  state.waiting &= ~lanes;
  state.for_lanes &= ~lanes;
  release({m_members.data(), count}, {ranks.data(), count});
}

collective rendezvous::describe_collective(std::span<const std::uint16_t> items) const {
  const wait_request& request = *m_requests[items[0]];
  collective held{request.kind, request.size == 0, items, 0, std::nullopt};
  const bool is_whole = request.kind == team_kind::work_group;
  const std::uint32_t first = is_whole ? 0 : items[0] - lane_of(items[0]);
  for (std::uint32_t item = first; item < (is_whole ? m_size : std::min(m_size, first + m_width)); ++item) {
    if ((team_of(request) >> lane_of(item) & 1U) == 0) continue;
    if (!held.first_absent && (held.team_size == items.size() || items[held.team_size] != item))
      held.first_absent = item;
    ++held.team_size;
  }
  return held;
}

void rendezvous::release(std::span<std::uint16_t> items, std::span<const std::uint16_t> ranks) {
  if (m_observer != nullptr && !m_requests[items[0]]->gathering) m_observer->on_collective(describe_collective(items));
  if (m_requests[items[0]]->size != 0) exchange(items, ranks);
  if (m_shuffle != nullptr) std::ranges::shuffle(items, *m_shuffle);
  for (const std::uint16_t item : items) m_ready[m_ready_tail++ % m_ready.size()] = item;
  assert(m_ready_tail - m_ready_head <= m_live);
}

void rendezvous::exchange(std::span<const std::uint16_t> items, std::span<const std::uint16_t> ranks) {
  const wait_request& leader = *m_requests[items[0]];
  const std::size_t size = leader.size;
  std::byte* const values = m_values.reserve(items.size() * size, leader.alignment);

  for (std::size_t i = 0; i < items.size(); ++i) copy_value(values + (i * size), m_requests[items[i]]->value, size);
  leader.function(leader.fold, values, static_cast<std::uint32_t>(items.size()));
  const bool gapless = ranks.back() + 1U == ranks.size();
  for (const std::uint16_t item : items) {
    const wait_request& request = *m_requests[item];
    const std::size_t index =
        gapless ? request.pick
                : static_cast<std::size_t>(std::lower_bound(ranks.begin(), ranks.end(), request.pick) - ranks.begin());
    if (index < items.size()) copy_value(request.value, values + (index * size), size);
  }
}

std::string rendezvous::describe_waiting() const {
  constexpr int most_named = 4;
  std::ostringstream text;
  const wait_request* previous = nullptr;
  int named = 0;
  for (std::uint32_t item = 0; item < m_size && named < most_named; ++item) {
    if ((m_sub_groups[sub_group_of(item)].waiting >> lane_of(item) & 1U) == 0) continue;
    const wait_request& request = *m_requests[item];
    if (previous != nullptr && same_collective(*previous, request)) continue;
    previous = &request;
    text << (named++ == 0 ? "" : ", ") << "item " << item << " waits for ";
    switch (request.kind) {
    case team_kind::work_group: text << "its work-group"; break;
    case team_kind::sub_group: text << "its sub-group"; break;
    case team_kind::lanes: text << "lanes 0x" << std::hex << request.mask << std::dec; break;
    }
    if (request.size == 0)
      text << " at a barrier";
    else
      text << " in a collective on " << request.size << " bytes";
    if (const std::string place = m_observer != nullptr ? m_observer->place_of(item) : ""; !place.empty())
      text << " (" << place << ")";
  }
  return text.str();
}

} // namespace falx::detail::cpu
