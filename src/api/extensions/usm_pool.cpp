#include "api/extensions/usm_pool.hpp"

#include "api/service_queues.hpp"
#include "runtime/memory/reuse.hpp"

#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <cassert>
#include <vector>

namespace falx::detail {
namespace {

constexpr std::size_t granule = 256;

/// Only the latest frees are searched, so that a long backlog does not slow each allocation.
constexpr std::size_t searched_frees = 64;

struct pool_list {
  std::mutex& mutex = make_fork_safe_mutex();
  std::vector<std::weak_ptr<usm_pool>> pools;
};

pool_list& all_pools() {
  static auto& instance = *new pool_list; // outlives the program's static objects
  return instance;
}

bool release_idle_blocks(const device& owner) {
  std::unique_lock lock(all_pools().mutex);
  const std::vector<std::weak_ptr<usm_pool>> pools = all_pools().pools;
  lock.unlock();
  bool released = false;
  for (const std::weak_ptr<usm_pool>& each : pools)
    if (const auto pool = each.lock(); pool && &device_of(pool->settings().where) == &owner)
      released = pool->release_idle() || released;
  return released;
}

[[maybe_unused]] const bool is_registered = register_keeper(release_idle_blocks);

bool fits(std::size_t block_bytes, std::size_t bytes) {
  return block_bytes >= bytes && block_bytes - bytes <= bytes / 8;
}

} // namespace

std::shared_ptr<usm_pool> usm_pool::make(pool_settings settings) {
  auto made = std::make_shared<usm_pool>(std::move(settings));
  const std::scoped_lock lock(all_pools().mutex);
  std::erase_if(all_pools().pools, [](const std::weak_ptr<usm_pool>& each) { return each.expired(); });
  all_pools().pools.push_back(made);
  return made;
}

usm_pool::usm_pool(pool_settings settings) : m_settings(std::move(settings)), m_threshold(m_settings.threshold) {
  if (m_settings.region.memory != nullptr) m_gaps[m_settings.region.memory] = m_settings.region.bytes;
}

usm_pool::~usm_pool() {
  trim(0);
  if (m_settings.region.memory != nullptr) return;
  try {
    for (const pending_block& each : m_pending)
      release_after({std::shared_ptr<void>(each.block.memory, deallocate_unused)}, {&each.last_user, 1});
  } catch (const sycl::exception&) { // in a forked child, where the parent's commands do not go on
  }
}

memory_block usm_pool::take(std::size_t bytes, const command_queue* in_order) {
  bytes = std::max(bytes, ceil_div(bytes, granule) * granule); // a size that wraps fails below
  {
    const std::scoped_lock lock(m_mutex);
    memory_block found = reuse(bytes, in_order);
    if (found.memory == nullptr) {
      collect(true);
      found = reuse(bytes, in_order);
    }
    const bool is_full = bytes > m_settings.maximum - m_reserved;
    trim(found.memory == nullptr && (is_full || m_settings.region.memory != nullptr) ? 0 : m_threshold);
    if (found.memory != nullptr) return found;
    if (bytes > m_settings.maximum - m_reserved)
      fail(sycl::errc::memory_allocation,
           "async_malloc: %zu bytes more are over the pool's maximum of %zu, of which %zu are in use. Free some, or "
           "make a larger pool.",
           bytes, m_settings.maximum, m_reserved);
    m_reserved += bytes;
  }
  try {
    return reserve(bytes);
  } catch (...) {
    const std::scoped_lock lock(m_mutex);
    m_reserved -= bytes;
    throw;
  }
}

// Without the lock, since an allocation that fails asks every pool for its idle blocks.
memory_block usm_pool::reserve(std::size_t bytes) {
  const device& where = device_of(m_settings.where);
  memory_block made{nullptr, bytes};
  if (m_settings.region.memory != nullptr) {
    const std::scoped_lock lock(m_mutex);
    made = carve(bytes);
  } else {
    made.memory =
        static_cast<std::byte*>(allocate(where, m_settings.kind, bytes, 0, &internals::state(m_settings.context)));
  }
  if (made.memory == nullptr)
    fail(sycl::errc::memory_allocation, "async_malloc: no room for %zu bytes on %s. Free memory.", bytes,
         where.name.c_str());
  if (m_settings.zeroes) transfer_now(where, fill_action{made.memory, {std::byte{}}, bytes});
  return made;
}

void usm_pool::release_behind(memory_block block, command_ptr last_user, const command_queue* in_order) {
  const std::scoped_lock lock(m_mutex);
  collect(false);
  trim(m_threshold);
  m_pending.push_back({block, std::move(last_user), in_order});
}

usm_pool::sizes usm_pool::measure() {
  const std::scoped_lock lock(m_mutex);
  for (auto each = m_pending.begin(); each != m_pending.end();) {
    const auto next = std::next(each);
    if (status(*each->last_user) == command_status::complete) m_pending.splice(m_pending.begin(), m_pending, each);
    each = next;
  }
  collect(false);
  trim(m_threshold);
  return {m_threshold, std::max(m_reserved, m_settings.region.bytes), m_reserved - m_idle_bytes};
}

void usm_pool::raise_threshold(std::size_t bytes) {
  const std::scoped_lock lock(m_mutex);
  m_threshold = std::max(m_threshold, bytes);
}

bool usm_pool::release_idle() {
  const std::scoped_lock lock(m_mutex);
  collect(true);
  return trim(0);
}

memory_block usm_pool::reuse(std::size_t bytes, const command_queue* in_order) {
  auto freed = m_pending.end();
  for (std::size_t i = 0; in_order != nullptr && i < std::min(searched_frees, m_pending.size()); ++i) {
    if ((--freed)->in_order != in_order || !fits(freed->block.bytes, bytes)) continue;
    const memory_block found = freed->block;
    m_pending.erase(freed);
    return found;
  }
  const auto idle = m_idle.lower_bound(bytes);
  if (idle == m_idle.end() || !fits(idle->first, bytes)) return {};
  const memory_block found{idle->second, idle->first};
  m_idle_bytes -= found.bytes;
  m_idle.erase(idle);
  return found;
}

void usm_pool::collect(bool asks_driver) {
  for (; !m_pending.empty(); m_pending.pop_front()) {
    const auto& [block, last_user, in_order] = m_pending.front();
    if (!(asks_driver ? status(*last_user) == command_status::complete : is_known_complete(*last_user))) break;
    m_idle.emplace(block.bytes, block.memory);
    m_idle_bytes += block.bytes;
  }
}

bool usm_pool::trim(std::size_t limit) {
  const std::size_t before = m_reserved;
  while (!m_idle.empty() && m_reserved > limit) {
    const auto largest = m_idle.extract(std::prev(m_idle.end()));
    m_idle_bytes -= largest.key();
    m_reserved -= largest.key();
    free_block({largest.mapped(), largest.key()});
  }
  return m_reserved != before;
}

memory_block usm_pool::carve(std::size_t bytes) {
  const auto gap = std::ranges::find_if(m_gaps, [&](const auto& each) { return each.second >= bytes; });
  if (gap == m_gaps.end()) return {};
  const auto [start, room] = *gap;
  m_gaps.erase(gap);
  if (room > bytes) m_gaps[start + bytes] = room - bytes;
  return {start, bytes};
}

void usm_pool::free_block(memory_block block) {
  if (m_settings.region.memory == nullptr) return deallocate_unused(block.memory);
  const auto join_next = [this](auto gap) {
    if (auto next = m_gaps.extract(gap->first + gap->second)) gap->second += next.mapped();
  };
  const auto [gap, is_new] = m_gaps.emplace(block.memory, block.bytes);
  assert(is_new);
  join_next(gap);
  if (gap != m_gaps.begin()) join_next(std::prev(gap));
}

} // namespace falx::detail
