#include "check/race_detector.hpp"

#include <algorithm>
#include <bit>

namespace falx::detail::check {
namespace {

bool conflict(access_kind a, access_kind b) { return (a.is_write || b.is_write) && !(a.is_atomic && b.is_atomic); }

} // namespace

void race_detector::watch(const void* memory, std::size_t bytes) {
  m_blocks.push_back({std::bit_cast<std::uintptr_t>(memory), std::vector<history>(bytes)});
}

void race_detector::next_phase() {
  ++m_phase;
  m_is_quiet = false;
}

void race_detector::synchronize(std::span<const std::uint16_t> items) {
  clock joint{};
  for (const std::uint16_t item : items) {
    ++m_clocks[item][item % m_width];
    std::ranges::transform(joint, m_clocks[item], joint.begin(), std::ranges::max);
  }
  for (const std::uint16_t item : items) m_clocks[item] = joint;
}

bool race_detector::is_unordered(const access& earlier, std::uint32_t item) const {
  if (earlier.phase != m_phase || earlier.item == item) return false;
  return earlier.item / m_width != item / m_width || earlier.tick >= m_clocks[item][earlier.item % m_width];
}

std::optional<race_detector::race> race_detector::note(std::uint32_t item, const void* memory, std::size_t bytes,
                                                       access_kind kind, std::uintptr_t code) {
  if (m_is_quiet) return std::nullopt;
  for (block& each : m_blocks) {
    const std::size_t first = std::bit_cast<std::uintptr_t>(memory) - each.start;
    if (first >= each.bytes.size()) continue;
    const access now{code, m_phase, m_clocks[item][item % m_width], static_cast<std::uint16_t>(item), kind};
    for (std::size_t offset = first; offset < std::min(first + bytes, each.bytes.size()); ++offset) {
      history& past = each.bytes[offset];
      for (const auto& of_one_kind : past)
        for (const access& earlier : of_one_kind)
          if (conflict(earlier.kind, kind) && is_unordered(earlier, item)) return race{earlier, now, offset};
      auto& alike = past[(kind.is_atomic ? 2 : 0) + (kind.is_write ? 0 : 1)];
      alike[is_unordered(alike[0], item) ? 1 : 0] = now;
    }
  }
  return std::nullopt;
}

} // namespace falx::detail::check
