// The serial numbers of accessors. Their high bits are a mark, which tells them from other words of a kernel object.
#pragma once

#include <falx/runtime/described.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace falx::detail {

enum class serial_kind : std::uint64_t { buffer = 0xFA1C5, local = 0xFA1C6, stream = 0xFA1C7 };

inline constexpr unsigned serial_mark_shift = 44;

/// Unique, and larger than all that this thread got before. The two lowest bits are 0.
inline std::uint64_t next_serial(serial_kind kind) {
  // Each thread takes a block at a time, so that threads which submit do not share a cache line.
  constexpr std::uint64_t block = 1024;
  static std::atomic<std::uint64_t> taken{0};
  static constinit thread_local std::uint64_t next = 0;
  if (next % block == 0) next = taken.fetch_add(block, std::memory_order_relaxed);
  return (static_cast<std::uint64_t>(kind) << serial_mark_shift) + std::exchange(next, next + 4);
}

/// Calls `visit(std::byte* word_before, serial)` for each accessor of `kind` in an object.
void for_each_serial(void* object, std::size_t bytes, const object_places& places, serial_kind kind, auto visit) {
  for_each_place(places.accessors, bytes, [&](std::size_t offset) {
    std::byte* place = static_cast<std::byte*>(object) + offset;
    std::uint64_t value = 0;
    std::memcpy(&value, place, sizeof value);
    if (value >> serial_mark_shift == static_cast<std::uint64_t>(kind)) visit(place - sizeof value, value);
  });
}

} // namespace falx::detail
