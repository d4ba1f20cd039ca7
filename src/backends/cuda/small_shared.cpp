#include "backends/cuda/small_shared.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>

namespace falx::detail::cuda {

void* small_shared_pool::allocate(std::size_t bytes, std::size_t alignment) {
  if (bytes > small_bytes || alignment > page_bytes) return nullptr;
  const std::scoped_lock lock(m_mutex);
  if (m_first == nullptr) {
    std::size_t room = (page_count + 1) * page_bytes;
    void* memory = nullptr;
    if (driver.allocate_managed(&memory, room, managed_attach_global) != result::success) return nullptr;
    m_first = static_cast<std::byte*>(std::align(page_bytes, page_count * page_bytes, memory, room));
  }
  const auto page = static_cast<std::size_t>(std::ranges::find(m_uses, use::free) - m_uses.begin());
  if (page == page_count) return nullptr;
  m_uses[page] = use::unknown;
  return start_of(page);
}

void small_shared_pool::deallocate(void* memory, int device) {
  const std::scoped_lock lock(m_mutex);
  if (const auto page = page_of(memory)) change(*page, use::free, device, nullptr);
}

void small_shared_pool::place_for(const kernel_launch& launch, int device, stream_handle stream) {
  if (m_first == nullptr) return;
  const auto& work = std::get<gpu_work>(launch.work);
  const bool is_one_item = work.groups == decltype(work.groups){1, 1, 1} && work.threads == std::array{1U, 1U, 1U};
  if (is_one_item && launch.results.empty()) return;

  // The object holds the address of each result once. Any other pointer into a page is a capture.
  std::array<int, page_count> captures{};
  const auto* object = static_cast<const std::byte*>(launch.object.get());
  for_each_place(launch.places->pointers, launch.object_bytes, [&](std::size_t at) {
    const void* word = nullptr;
    std::memcpy(static_cast<void*>(&word), object + at, sizeof word);
    if (const auto page = page_of(word)) ++captures[*page];
  });
  for (const void* each : launch.results)
    if (const auto page = page_of(each)) --captures[*page];

  const std::scoped_lock lock(m_mutex);
  for (std::size_t page = 0; page < page_count; ++page)
    if (captures[page] > 0 && m_uses[page] != use::free) change(page, use::kernels, device, stream);
  for (const void* each : launch.results)
    if (const auto page = page_of(each); page && m_uses[*page] == use::unknown)
      change(*page, use::results, device, stream);
}

std::optional<std::size_t> small_shared_pool::page_of(const void* address) const {
  const std::byte* const first = m_first;
  const std::size_t page = (std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(first)) / page_bytes;
  return first != nullptr && page < page_count ? std::optional(page) : std::nullopt;
}

// These are only hints: the driver refuses them where the GPU cannot page memory, and nothing is lost.
void small_shared_pool::change(std::size_t page, use next, int device, stream_handle stream) {
  const std::byte* const start = start_of(page);
  if (next == use::results) {
    driver.advise(start, page_bytes, advice::prefer, host_device);
    driver.advise(start, page_bytes, advice::keep_mapped, device);
    driver.prefetch(start, page_bytes, host_device, stream);
  } else if (m_uses[page] == use::results) {
    driver.advise(start, page_bytes, advice::stop_preferring, host_device);
    driver.advise(start, page_bytes, advice::stop_mapping, device);
    driver.prefetch(start, page_bytes, device, stream); // or the GPU keeps its mapping of the host's page
  }
  m_uses[page] = next;
}

} // namespace falx::detail::cuda
