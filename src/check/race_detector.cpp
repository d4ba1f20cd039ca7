#include "check/race_detector.hpp"

#include <algorithm>
#include <bit>

namespace falx::detail::check {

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
    ++m_clocks[item][item % sub_group_size];
    std::ranges::transform(joint, m_clocks[item], joint.begin(), std::ranges::max);
  }
  for (const std::uint16_t item : items) m_clocks[item] = joint;
}

bool race_detector::is_unordered(const access& earlier, std::uint32_t item) const {
  if (earlier.phase != m_phase || earlier.item == item) return false;
  return earlier.item / sub_group_size != item / sub_group_size ||
         earlier.tick >= m_clocks[item][earlier.item % sub_group_size];
}

std::optional<race_detector::race> race_detector::note(std::uint32_t item, const void* memory, std::size_t bytes,
                                                       bool is_write, std::uintptr_t code) {
  if (m_is_quiet) return std::nullopt;
  for (block& each : m_blocks) {
    const std::size_t first = std::bit_cast<std::uintptr_t>(memory) - each.start;
    if (first >= each.bytes.size()) continue;
    const access now{code, m_phase, m_clocks[item][item % sub_group_size], static_cast<std::uint16_t>(item), is_write};
    for (std::size_t offset = first; offset < std::min(first + bytes, each.bytes.size()); ++offset) {
      history& past = each.bytes[offset];
      if (is_unordered(past.write, item)) return race{past.write, now, offset};
      if (is_write) {
        for (const access& read : past.reads)
          if (is_unordered(read, item)) return race{read, now, offset};
        past.write = now;
      } else {
        past.reads[is_unordered(past.reads[0], item) ? 1 : 0] = now;
      }
    }
  }
  return std::nullopt;
}

} // namespace falx::detail::check
