// The pool behind allocate_temporary().
#include "runtime/memory/block_cache.hpp"
#include "runtime/memory/reuse.hpp"

#include <falx/core/exception.hpp>
#include <falx/core/id.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <bit>

namespace falx::detail {
namespace {

block_cache& pool_of(const device& owner) { return per_device<block_cache, struct for_temporaries>(owner); }

bool release_above(const device& owner, std::size_t limit) {
  const std::vector<memory_block> blocks = pool_of(owner).trim(limit);
  for (const memory_block& each : blocks) deallocate_unused(each.memory);
  return !blocks.empty();
}

[[maybe_unused]] const bool is_registered =
    register_keeper([](const device& owner) { return release_above(owner, 0); });

/// Eight sizes to an octave, so that slowly growing requests find blocks to reuse.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);
  return std::max(bytes, std::max<std::size_t>(ceil_div(bytes, step), 1) * step);
}

} // namespace

std::shared_ptr<std::byte> allocate_temporary(const device& owner, std::size_t bytes) {
  block_cache& unused = pool_of(owner);
  const std::size_t rounded = size_class(bytes);
  memory_block block = unused.take(rounded, std::max(rounded, 2 * rounded));
  if (block.memory == nullptr) {
    release_above(owner, owner.global_memory_bytes / 8);
    block.bytes = rounded;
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
