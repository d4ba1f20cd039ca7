#include "runtime/memory/block_cache.hpp"

#include <bit>
#include <cassert>
#include <cstdint>

namespace falx::detail {

memory_block block_cache::take(std::size_t least, std::size_t most, std::size_t alignment) {
  const std::scoped_lock lock(m_mutex);
  const auto fit = m_by_size.lower_bound(least);
  if (fit == m_by_size.end() || fit->first > most) return {};
  if (std::bit_cast<std::uintptr_t>(fit->second->block.memory) % alignment != 0) return {};
  return remove(fit->second);
}

void block_cache::give(memory_block unused) {
  assert(unused.memory != nullptr);
  const std::scoped_lock lock(m_mutex);
  const auto added = m_oldest_first.insert(m_oldest_first.end(), {unused, {}});
  // Before those of its size, so that the block that was used last, and may still be in a cache, is taken first.
  added->place = m_by_size.emplace_hint(m_by_size.lower_bound(unused.bytes), unused.bytes, added);
  m_bytes += unused.bytes;
}

std::vector<memory_block> block_cache::trim(std::size_t limit) {
  std::vector<memory_block> taken;
  const std::scoped_lock lock(m_mutex);
  while (m_bytes > limit) taken.push_back(remove(m_oldest_first.begin()));
  return taken;
}

std::size_t block_cache::bytes() const {
  const std::scoped_lock lock(m_mutex);
  return m_bytes;
}

memory_block block_cache::remove(std::list<entry>::iterator found) {
  const memory_block block = found->block;
  m_by_size.erase(found->place);
  m_oldest_first.erase(found);
  m_bytes -= block.bytes;
  return block;
}

} // namespace falx::detail
