// Room for a value in registers or in local memory.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/tile_ops.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::gpu {

/// The widest access, of at most 16 bytes, that divides `bytes`.
constexpr std::size_t widest_access(std::size_t bytes) { return bytes % 16 == 0 ? 16 : bytes & (~bytes + 1); }

template <std::size_t Bytes>
using unsigned_of_size = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// The bytes of a T. Whatever T is, a cell is trivial, fits in registers, and is aligned for the widest accesses.
template <class T> struct alignas(widest_access(sizeof(T))) cell {
  using word = unsigned_of_size<alignof(T) >= 8 ? 8 : (sizeof(T) % 4 == 0 ? 4 : widest_access(sizeof(T)))>;
  static constexpr unsigned size = sizeof(T) / sizeof(word);
  static constexpr unsigned registers = sizeof(word) == 8 ? 2 * size : size; ///< of 32 bits

  word words[size];

  // Both copy word by word: the optimiser leaves in memory a structure that is only ever copied whole.

  FALX_DETAIL_INLINE static cell of(T value) {
    const auto* bytes = reinterpret_cast<const std::byte*>(__builtin_addressof(value));
    cell result;
    FALX_DETAIL_GPU_UNROLLED
    for (std::size_t i = 0; i < size; ++i) __builtin_memcpy(&result.words[i], bytes + i * sizeof(word), sizeof(word));
    return result;
  }

  [[nodiscard]] FALX_DETAIL_INLINE T get() const {
    union room {
      room() {}
      ~room() {}
      T value;
    } result;
    auto* bytes = reinterpret_cast<std::byte*>(__builtin_addressof(result.value));
    FALX_DETAIL_GPU_UNROLLED
    for (std::size_t i = 0; i < size; ++i) __builtin_memcpy(bytes + i * sizeof(word), &words[i], sizeof(word));
    return result.value;
  }
};

/// `first ? a : b`, without a branch or a choice between addresses.
template <class T> FALX_DETAIL_INLINE cell<T> choose(bool first, cell<T> a, cell<T> b) {
  FALX_DETAIL_GPU_UNROLLED
  for (unsigned i = 0; i < cell<T>::size; ++i) {
    const auto from_a = a.words[i];
    const auto from_b = b.words[i];
    a.words[i] = first ? from_a : from_b;
  }
  return a;
}

/// `op(left, right)` as a T.
template <class T, class Op> FALX_DETAIL_INLINE cell<T> combine(const Op& op, cell<T> left, cell<T> right) {
  T a = left.get();
  T b = right.get();
  return cell<T>::of(static_cast<T>(op(a, b)));
}

/// `less(left, right)`
template <class T, class Less> FALX_DETAIL_INLINE bool precedes(const Less& less, cell<T> left, cell<T> right) {
  T a = left.get();
  T b = right.get();
  return static_cast<bool>(less(a, b));
}

/// A fold from the left that needs no identity.
template <class T> struct running_fold {
  cell<T> value{};
  bool started = false;

  template <class Op> FALX_DETAIL_INLINE void append(const Op& op, cell<T> next) {
    value = started ? gpu::combine(op, value, next) : next;
    started = true;
  }
};

} // namespace falx::detail::gpu
