// The loops of one thread that does the work of a whole group.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/operators.hpp>

#include <concepts>
#include <cstddef>

namespace falx::detail::serial {

/// The reduction of `count` > 0 elements as a `T`. The order depends on `count` alone.
template <class T, class In, class Op> T reduce(In first, std::size_t count, Op op) {
  const auto at = [first](std::size_t i) { return static_cast<T>(element(first, i)); };
  T total = at(0);
  std::size_t done = 1;
  // Compilers vectorise a loop over integers by themselves, but may not reorder floating-point operations.
  if constexpr (AnyOrder<Op, T> && std::floating_point<T>) {
    constexpr std::size_t width = 64 / sizeof(T);
    if (count >= width) {
      T partial[width];
      for (std::size_t j = 0; j < width; ++j) partial[j] = at(j);
      for (done = width; done + width <= count; done += width)
        for (std::size_t j = 0; j < width; ++j) partial[j] = combine_in_order(op, partial[j], at(done + j));
      for (std::size_t half = width / 2; half != 0; half /= 2)
        for (std::size_t j = 0; j < half; ++j) partial[j] = combine_in_order(op, partial[j], partial[j + half]);
      total = partial[0];
    }
  } else if constexpr (AnyOrderWithIdentity<Op, T> && std::integral<T>) {
    // Starting from the identity leaves the vector loop no remainder for the usual sizes of a group.
    total = neutral<Op, T>();
    done = 0;
  }
  for (; done < count; ++done) total = combine_in_order(op, total, at(done));
  return total;
}

/// Scans `count` elements on from `carry`. `result` may be `first`.
template <bool Inclusive, class T, class In, class Out, class Op>
void scan(In first, std::size_t count, Out result, T carry, Op op) {
  for (std::size_t i = 0; i < count; ++i) {
    const T next = combine_in_order(op, carry, static_cast<T>(element(first, i)));
    element(result, i) = Inclusive ? next : carry;
    carry = next;
  }
}

} // namespace falx::detail::serial
