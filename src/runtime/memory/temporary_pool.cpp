#include "runtime/memory/temporary_pool.hpp"

#include <falx/core/exception.hpp>
#include <falx/core/id.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <utility>

namespace falx::detail {
namespace {

/// The unused blocks of one device, by size.
class pool {
public:
  struct block {
    std::size_t bytes = 0;
    std::byte* memory = nullptr;
  };

  /// An unused block of `bytes` to twice that, or none.
  block take(std::size_t bytes) {
    const std::scoped_lock lock(m_mutex);
    const auto fit = m_blocks.lower_bound(bytes);
    if (fit == m_blocks.end() || fit->first / 2 > bytes) return {};
    const block found{fit->first, fit->second};
    m_blocks.erase(fit);
    m_bytes -= found.bytes;
    return found;
  }

  void give(block unused) {
    const std::scoped_lock lock(m_mutex);
    m_blocks.emplace(unused.bytes, unused.memory);
    m_bytes += unused.bytes;
  }

  /// Frees every block if together they exceed `limit`.
  bool clear_above(std::size_t limit) {
    std::unique_lock lock(m_mutex);
    if (m_bytes <= limit) return false;
    const auto blocks = std::exchange(m_blocks, {});
    m_bytes = 0;
    lock.unlock();
    for (const auto& [bytes, memory] : blocks) deallocate(memory);
    return true;
  }

private:
  std::mutex m_mutex;
  std::multimap<std::size_t, std::byte*> m_blocks;
  std::size_t m_bytes = 0;
};

pool& pool_of(const device& owner) {
  static std::mutex mutex;
  static auto& pools = *new std::map<const device*, pool>; // outlives the program's static objects
  const std::scoped_lock lock(mutex);
  return pools[&owner];
}

/// Eight sizes to an octave, so that slowly growing requests find blocks to reuse.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);
  return std::max(bytes, std::max<std::size_t>(ceil_div(bytes, step), 1) * step);
}

} // namespace

bool release_temporaries(const device& owner) { return pool_of(owner).clear_above(0); }

std::shared_ptr<std::byte> allocate_temporary(const device& owner, std::size_t bytes) {
  pool& unused = pool_of(owner);
  pool::block block = unused.take(size_class(bytes));
  if (block.memory == nullptr) {
    unused.clear_above(owner.global_memory_bytes / 8);
    block.bytes = size_class(bytes);
    block.memory = static_cast<std::byte*>(allocate(owner, sycl::usm::alloc::device, block.bytes));
  }
  if (block.memory == nullptr)
    fail(
        sycl::errc::memory_allocation,
        "No room for %zu bytes of temporary memory on %s, which has %zu in all. Free memory, or work in smaller parts.",
        bytes, owner.name.c_str(), owner.global_memory_bytes);
  return {block.memory, [&unused, block](std::byte*) { unused.give(block); }};
}

} // namespace falx::detail
