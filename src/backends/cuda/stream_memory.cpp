#include "backends/cuda/stream_memory.hpp"

#include "runtime/memory/reuse.hpp"

#include <algorithm>
#include <bit>

namespace falx::detail::cuda {

std::byte* stream_memory::reserve(std::size_t bytes) {
  if (bytes <= m_bytes) return static_cast<std::byte*>(m_memory);
  release();
  const std::size_t rounded = std::bit_ceil(std::max<std::size_t>(bytes, 65536));
  void* memory = nullptr;
  const auto attempt = [&] {
    return m_where.has_memory_pools() ? driver.allocate_in_stream(&memory, rounded, m_stream)
                                      : driver.allocate_device(&memory, rounded);
  };
  result code = attempt();
  if (code == result::out_of_memory && release_unused_memory(m_where)) code = attempt();
  check(code, "allocating a kernel's scratch memory");
  m_memory = memory;
  check(driver.set_8(m_memory, 0, rounded, m_stream), "clearing a kernel's scratch memory");
  m_bytes = rounded;
  return static_cast<std::byte*>(m_memory);
}

void stream_memory::release() {
  if (m_memory == nullptr) return;
  if (m_where.has_memory_pools()) {
    driver.free_in_stream(m_memory, m_stream);
  } else {
    driver.stream_wait(m_stream);
    driver.free_device(m_memory);
  }
  m_memory = nullptr;
  m_bytes = 0;
}

} // namespace falx::detail::cuda
