// Uninitialised memory that grows on demand.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace falx::detail::cpu {

inline bool lies_in(const void* address, const void* begin, const void* end) {
  return !std::less{}(address, begin) && std::less{}(address, end);
}

class aligned_buffer {
public:
  /// Room for `size` bytes. What was there before may be lost.
  std::byte* reserve(std::size_t size, std::size_t alignment) {
    if (m_size < size + alignment) {
      m_bytes = std::make_unique_for_overwrite<std::byte[]>(size + alignment);
      m_size = size + alignment;
    }
    void* start = m_bytes.get();
    std::size_t room = m_size;
    return static_cast<std::byte*>(std::align(alignment, size, start, room));
  }

  bool contains(const void* address) const { return lies_in(address, m_bytes.get(), m_bytes.get() + m_size); }

private:
  std::unique_ptr<std::byte[]> m_bytes;
  std::size_t m_size = 0;
};

} // namespace falx::detail::cpu
