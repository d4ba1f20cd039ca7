#include "runtime/memory/device_cache.hpp"

#include "runtime/backend.hpp"

#include <atomic>

namespace falx::detail::device_cache {
namespace {

/// The cache has at most this part of the device's memory.
constexpr std::size_t share = 16;

/// Other libraries and processes cannot ask for the cache back, so it keeps nothing once less than this part is free.
constexpr std::size_t reserve = 4;

struct cache {
  block_cache blocks;
  std::atomic<bool> is_short{false}; ///< when the driver was last called
};

bool is_cached(const device& owner, sycl::usm::alloc kind) {
  return kind == sycl::usm::alloc::device && !owner.shares_host_memory;
}

bool trim(const device& owner, std::size_t limit) {
  const std::vector<memory_block> blocks = per_device<cache>(owner).blocks.trim(limit);
  for (const memory_block& each : blocks)
    owner.operations->deallocate(each.memory, sycl::usm::alloc::device, each.bytes);
  return !blocks.empty();
}

/// Asking takes as long as an allocation, so it goes with one.
void look_at_driver(const device& owner) {
  const bool is_short = owner.operations->free_memory_bytes() < owner.global_memory_bytes / reserve;
  per_device<cache>(owner).is_short = is_short;
  if (is_short) trim(owner, 0);
}

} // namespace

memory_block allocate(const device& owner, sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment) {
  if (is_cached(owner, kind))
    if (const memory_block kept = per_device<cache>(owner).blocks.take(bytes, bytes + (bytes / 8), alignment);
        kept.memory != nullptr)
      return kept;
  const memory_block made{static_cast<std::byte*>(owner.operations->allocate(kind, bytes, alignment)), bytes};
  if (made.memory != nullptr && is_cached(owner, kind)) look_at_driver(owner);
  return made;
}

void deallocate(const device& owner, sycl::usm::alloc kind, memory_block block, bool may_be_in_use) {
  if (!is_cached(owner, kind)) return owner.operations->deallocate(block.memory, kind, block.bytes);
  cache& kept = per_device<cache>(owner);
  const std::size_t limit = owner.global_memory_bytes / share;
  if (block.bytes > limit || kept.is_short) {
    owner.operations->deallocate(block.memory, kind, block.bytes);
    return look_at_driver(owner);
  }
  if (may_be_in_use) owner.operations->finish();
  kept.blocks.give(block);
  trim(owner, limit);
}

bool release(const device& owner) { return trim(owner, 0); }

} // namespace falx::detail::device_cache
