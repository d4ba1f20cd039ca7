// What a sycl::stream writes on a device: records of unformatted values, which the host formats after the kernel.
#pragma once

#include <falx/kernel/atomics/atomic_ref.hpp>
#include <falx/target/identity.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

enum class record_kind : std::uint32_t {
  end,
  text,
  signed_integer,
  unsigned_integer,
  floating,
  pointer,
  manipulator,
  width,
  precision
};

/// Text follows its record, padded to 8 bytes. Any other value is `bits`.
struct stream_record {
  std::uint64_t item;
  std::uint64_t bits;
  record_kind kind;
  std::uint32_t bytes; ///< of the text, or of an integer's type
};

/// The memory starts with the count of bytes that records have asked for, and is all zero at first.
struct stream_log {
  std::uint64_t* memory = nullptr;
  std::size_t capacity = 0; ///< for records

  static constexpr std::size_t size_of(record_kind kind, std::size_t bytes) {
    return sizeof(stream_record) + (kind == record_kind::text ? (bytes + 7) / 8 * 8 : 0);
  }

  /// Drops a record that does not fit.
  [[gnu::noinline]] void append(record_kind kind, std::uint64_t bits, std::uint32_t bytes = 0,
                                const char* text = nullptr) const {
    const std::size_t size = size_of(kind, bytes);
    const std::size_t at =
        sycl::atomic_ref<std::uint64_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(*memory).fetch_add(
            size);
    if (at + size > capacity) return;
    auto* record = reinterpret_cast<stream_record*>(memory + 1 + at / 8);
    *record = {streaming_item(), bits, kind, bytes};
    if (kind == record_kind::text) __builtin_memcpy(static_cast<void*>(record + 1), text, bytes);
  }
};

} // namespace falx::detail
