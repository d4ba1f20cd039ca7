#include <falx/runtime/memory.hpp>

#include "runtime/backend.hpp"
#include "runtime/checked_mode.hpp"
#include "runtime/memory/quarantine.hpp"
#include "runtime/memory/temporary_pool.hpp"

#include <falx/core/exception.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <mutex>

namespace falx::detail {
namespace {

constexpr std::size_t least_alignment = 128;

struct live_allocations {
  std::mutex mutex;
  std::map<std::uintptr_t, allocation, std::greater<>> by_base;
};

live_allocations& live() {
  static auto& instance = *new live_allocations; // outlives the program's static objects
  return instance;
}

void give_back(const allocation& freed) { freed.owner->operations->deallocate(freed.base, freed.kind, freed.bytes); }

} // namespace

bool can_reach(const device& user, const allocation& memory) {
  if (memory.kind == sycl::usm::alloc::device) return memory.owner == &user;
  return user.shares_host_memory || user.backend == memory.owner->backend;
}

void* allocate(const device& owner, sycl::usm::alloc kind, std::size_t bytes, std::size_t alignment,
               const void* context) {
  // A driver may grant managed memory that it can never back, and then hang.
  const std::size_t capacity = (kind == sycl::usm::alloc::host ? cpu_device() : owner).global_memory_bytes;
  if (bytes == 0 || bytes > capacity || alignment > capacity || kind == sycl::usm::alloc::unknown) return nullptr;
  if (alignment != 0 && !std::has_single_bit(alignment)) return nullptr;

  const auto attempt = [&] { return owner.operations->allocate(kind, bytes, std::max(alignment, least_alignment)); };
  void* memory = attempt();
  if (memory == nullptr && release_temporaries(owner)) memory = attempt();
  if (memory == nullptr) return nullptr;

  const std::scoped_lock lock(live().mutex);
  live().by_base[std::bit_cast<std::uintptr_t>(memory)] = {static_cast<std::byte*>(memory), bytes, kind, &owner,
                                                           context};
  return memory;
}

void deallocate(void* memory) {
  if (memory == nullptr) return;
  const auto entry = [&] {
    const std::scoped_lock lock(live().mutex);
    return live().by_base.extract(std::bit_cast<std::uintptr_t>(memory));
  }();
  if (entry && check::is_enabled()) {
    for (const allocation& expired : check::quarantine(entry.mapped())) give_back(expired);
    return;
  }
  if (entry) return give_back(entry.mapped());

  if (const auto around = find_allocation(memory))
    fail(sycl::errc::invalid,
         "sycl::free: %p is %td bytes into the allocation at %p. Free the pointer that was returned.", memory,
         static_cast<std::byte*>(memory) - around->base, static_cast<void*>(around->base));
  fail(sycl::errc::invalid,
       "sycl::free: %p is not a live USM allocation. Free each result of sycl::malloc_* once, and nothing else.",
       memory);
}

std::optional<allocation> find_allocation(const void* address) {
  const auto place = std::bit_cast<std::uintptr_t>(address);
  const std::scoped_lock lock(live().mutex);
  const auto below = live().by_base.lower_bound(place);
  if (below == live().by_base.end() || place - below->first >= below->second.bytes) return std::nullopt;
  return below->second;
}

} // namespace falx::detail
