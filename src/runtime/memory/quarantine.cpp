#include "runtime/memory/quarantine.hpp"

#include <bit>
#include <cstdint>
#include <deque>
#include <mutex>

/// Defined only in a program with AddressSanitizer, which then sees kernels use the memory too.
extern "C" [[gnu::weak]] void __asan_poison_memory_region(const volatile void*, std::size_t);

namespace falx::detail::check {
namespace {

constexpr std::size_t most_bytes = std::size_t{256} << 20U;
constexpr std::size_t most_allocations = 1024;

struct held_memory {
  std::mutex mutex;
  std::deque<allocation> oldest_first;
  std::size_t bytes = 0;
};

held_memory& held() {
  static auto& instance = *new held_memory; // outlives the program's static objects
  return instance;
}

} // namespace

std::vector<allocation> quarantine(const allocation& freed) {
  if (__asan_poison_memory_region != nullptr && freed.owner->shares_host_memory)
    __asan_poison_memory_region(freed.base, freed.bytes);
  const std::scoped_lock lock(held().mutex);
  std::vector<allocation> expired;
  std::deque<allocation>& all = held().oldest_first;
  held().bytes += freed.bytes;
  while (!all.empty() && (held().bytes > most_bytes || all.size() >= most_allocations)) {
    held().bytes -= expired.emplace_back(all.front()).bytes;
    all.pop_front();
  }
  all.push_back(freed);
  return expired;
}

std::optional<allocation> find_freed(const void* address) {
  const std::scoped_lock lock(held().mutex);
  for (const allocation& each : held().oldest_first)
    if (std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(each.base) < each.bytes) return each;
  return std::nullopt;
}

} // namespace falx::detail::check
