#include <falx/runtime/memory.hpp>

#include "runtime/checked_mode.hpp"
#include "runtime/memory/device_cache.hpp"
#include "runtime/memory/quarantine.hpp"
#include "runtime/memory/reuse.hpp"
#include "runtime/process.hpp"

#include <falx/core/exception.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <cstdint>
#include <map>
#include <mutex>

namespace falx::detail {
namespace {

constexpr std::size_t least_alignment = 128;

struct live_allocations {
  std::mutex& mutex = make_fork_safe_mutex();
  std::map<std::uintptr_t, allocation, std::greater<>> by_base;
  std::atomic<std::uint64_t> changes{1};
};

live_allocations& live() {
  static auto& instance = *new live_allocations; // outlives the program's static objects
  return instance;
}

/// Every copy looks up two addresses. A thread's recent answers spare it the table's lock.
struct lookup {
  std::uint64_t changes = 0; ///< of the table, when it was asked
  const void* address = nullptr;
  allocation found;
};
constinit thread_local std::array<lookup, 4> recent_lookups{};
constinit thread_local std::size_t lookups_made = 0;

constinit std::array<bool (*)(const device&), 4> keepers{};

bool holds(const allocation& memory, const void* address) {
  return std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(memory.base) < memory.bytes;
}

const allocation& look_up(const void* address) {
  for (const lookup& each : recent_lookups)
    if (each.changes == live().changes && (each.address == address || holds(each.found, address))) return each.found;
  lookup& made = recent_lookups[lookups_made++ % recent_lookups.size()];
  const std::scoped_lock lock(live().mutex);
  const auto below = live().by_base.lower_bound(std::bit_cast<std::uintptr_t>(address));
  made = {live().changes, address,
          below != live().by_base.end() && holds(below->second, address) ? below->second : allocation{}};
  return made.found;
}

void give_back(const allocation& freed, bool may_be_in_use) {
  device_cache::deallocate(*freed.owner, freed.kind, {freed.base, freed.block_bytes}, may_be_in_use);
}

void free_allocation(void* memory, bool may_be_in_use) {
  if (memory == nullptr) return;
  const auto entry = [&] {
    const std::scoped_lock lock(live().mutex);
    ++live().changes;
    return live().by_base.extract(std::bit_cast<std::uintptr_t>(memory));
  }();
  if (entry && check::is_enabled()) {
    for (const allocation& expired : check::quarantine(entry.mapped())) give_back(expired, true);
    return;
  }
  if (entry) return give_back(entry.mapped(), may_be_in_use);

  if (const auto around = find_allocation(memory))
    fail(sycl::errc::invalid,
         "sycl::free: %p is %td bytes into the allocation at %p. Free the pointer that was returned.", memory,
         static_cast<std::byte*>(memory) - around->base, static_cast<void*>(around->base));
  fail(sycl::errc::invalid,
       "sycl::free: %p is not a live USM allocation. Free each result of sycl::malloc_* once, and nothing else.",
       memory);
}

} // namespace

bool can_reach(const device& user, const allocation& memory) {
  if (memory.kind == sycl::usm::alloc::device) return &memory.owner->root() == &user.root();
  return user.shares_host_memory || user.backend == memory.owner->backend;
}

void* allocate(const device& owner, sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment,
               const void* context) {
  // A driver may grant managed memory that it can never back, and then hang.
  const std::size_t capacity = (kind == sycl::usm::alloc::host ? cpu_device() : owner).global_memory_bytes;
  if (bytes == 0 || bytes > capacity || alignment > capacity || kind == sycl::usm::alloc::unknown) return nullptr;
  if (alignment != 0 && !std::has_single_bit(alignment)) return nullptr;

  const auto attempt = [&] { return device_cache::allocate(owner, kind, bytes, std::max(alignment, least_alignment)); };
  memory_block block = attempt();
  if (block.memory == nullptr && release_unused_memory(owner)) block = attempt();
  if (block.memory == nullptr) return nullptr;

  const std::scoped_lock lock(live().mutex);
  ++live().changes;
  // It may replace an entry, if the program has freed that memory through the back end's own API.
  live().by_base[std::bit_cast<std::uintptr_t>(block.memory)] = {block.memory, bytes,   kind,
                                                                 &owner,       context, block.bytes};
  return block.memory;
}

void deallocate(void* memory) { free_allocation(memory, true); }
void deallocate_unused(void* memory) { free_allocation(memory, false); }

std::optional<allocation> find_allocation(const void* address) {
  const allocation& found = look_up(address);
  return found.base != nullptr ? std::optional(found) : std::nullopt;
}

bool release_unused_memory(const device& owner) {
  bool released = false;
  for (const auto release : keepers) released = (release != nullptr && release(owner)) || released;
  return device_cache::release(owner) || released;
}

bool register_keeper(bool (*release)(const device&)) noexcept {
  const auto place = std::ranges::find(keepers, nullptr);
  assert(place != keepers.end());
  *place = release;
  return true;
}

} // namespace falx::detail
