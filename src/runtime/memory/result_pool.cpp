#include <falx/runtime/result_pool.hpp>

#include <falx/core/exception.hpp>
#include <falx/runtime/memory.hpp>

#include <map>
#include <mutex>
#include <vector>

namespace falx::detail {
namespace {

struct result_slots {
  std::mutex mutex;
  std::map<const device*, std::vector<std::byte*>> unused;
};

} // namespace

std::shared_ptr<std::byte> allocate_result_slot(const device& writer) {
  static auto& slots = *new result_slots; // outlives the program's static objects
  std::unique_lock lock(slots.mutex);
  std::vector<std::byte*>& unused = slots.unused[&writer];
  if (unused.empty()) {
    constexpr std::size_t page_bytes = 4096;
    auto* page = static_cast<std::byte*>(allocate(writer, sycl::usm::alloc::host, page_bytes));
    if (page == nullptr)
      fail(sycl::errc::memory_allocation, "No room for %zu bytes of host memory for the results of %s. Free memory.",
           page_bytes, writer.name.c_str());
    for (std::size_t at = 0; at < page_bytes; at += result_slot_bytes) unused.push_back(page + at);
  }
  std::byte* const slot = unused.back();
  unused.pop_back();
  lock.unlock();
  return {slot, [&unused](std::byte* memory) {
            const std::scoped_lock relock(slots.mutex);
            unused.push_back(memory);
          }};
}

} // namespace falx::detail
