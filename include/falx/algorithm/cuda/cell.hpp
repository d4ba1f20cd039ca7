// Room for a value in registers or in local memory.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/tile_ops.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::cuda {

/// The widest access, of at most 16 bytes, that divides `bytes`.
constexpr std::size_t widest_access(std::size_t bytes) { return bytes % 16 == 0 ? 16 : bytes & (~bytes + 1); }

/// The bytes of a T. Whatever T is, a cell is trivial, fits in registers, and is aligned for the widest accesses.
template <class T> struct alignas(widest_access(sizeof(T))) cell {
  using word = std::conditional_t<sizeof(T) % 4 == 0, std::uint32_t,
                                  std::conditional_t<sizeof(T) % 2 == 0, std::uint16_t, std::uint8_t>>;
  static constexpr unsigned size = sizeof(T) / sizeof(word);

  word words[size];

  FALX_DETAIL_INLINE static cell of(const T& value) {
    cell result;
    copy(result.words, __builtin_addressof(value));
    return result;
  }

  [[nodiscard]] FALX_DETAIL_INLINE T get() const {
    alignas(T) std::byte bytes[sizeof(T)];
    copy(bytes, words);
    return *__builtin_launder(reinterpret_cast<const T*>(bytes));
  }

private:
  /// Word by word: the optimiser leaves in memory a structure that is only ever copied whole.
  FALX_DETAIL_INLINE static void copy(void* to, const void* from) {
    constexpr std::size_t step = std::is_scalar_v<T> ? sizeof(T) : sizeof(word);
    FALX_DETAIL_GPU_UNROLLED
    for (std::size_t at = 0; at < sizeof(T); at += step)
      __builtin_memcpy(static_cast<std::byte*>(to) + at, static_cast<const std::byte*>(from) + at, step);
  }
};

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
    value = started ? cuda::combine(op, value, next) : next;
    started = true;
  }
};

} // namespace falx::detail::cuda
