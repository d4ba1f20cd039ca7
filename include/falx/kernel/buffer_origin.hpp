// How an accessor knows its memory.
#pragma once

#include <falx/core/config.hpp>

#include <cstdint>

namespace falx::detail {

/// The address of an accessor's first element, on the device of its command group. A placeholder has none yet: at
/// submission libfalx finds these two words in the kernel object, and writes the address there.
struct buffer_origin {
  static constexpr std::uint64_t placeholder_bit = 1;
  static constexpr std::uint64_t no_init_bit = 2;

  void* address = nullptr;
  std::uint64_t serial = 0; ///< unique to an accessor and its copies; 0 if it has no buffer

  FALX_DETAIL_INLINE void* get() const noexcept { return address; }
  bool is_placeholder() const noexcept { return (serial & placeholder_bit) != 0; }
  bool is_no_init() const noexcept { return (serial & no_init_bit) != 0; }
};

} // namespace falx::detail
