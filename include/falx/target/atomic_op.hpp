// The read-modify-write operations and memory orders that all targets share.
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/core/values/half.hpp>
#include <falx/core/values/ieee.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail::atomics {

enum class op : std::uint8_t { exchange, add, bit_and, bit_or, bit_xor, min, max };

template <class T>
concept NarrowFloat = std::same_as<T, sycl::half> || std::same_as<T, sycl::ext::oneapi::bfloat16>;

template <class T>
concept Real = std::floating_point<T> || NarrowFloat<T>;

template <class T>
using bits_of =
    std::conditional_t<sizeof(T) == 2, std::uint16_t, std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

/// The value that `Op` leaves behind. Integers wrap round; min and max prefer a number to a NaN.
template <op Op, class T> constexpr T apply([[maybe_unused]] T old, T operand) {
  if constexpr (Op == op::exchange) {
    return operand;
  } else if constexpr (Op == op::add && std::is_integral_v<T>) {
    return static_cast<T>(static_cast<std::make_unsigned_t<T>>(old) + static_cast<std::make_unsigned_t<T>>(operand));
  } else if constexpr (Op == op::add) {
    return old + operand;
  } else if constexpr (Op == op::bit_and) {
    return old & operand;
  } else if constexpr (Op == op::bit_or) {
    return old | operand;
  } else if constexpr (Op == op::bit_xor) {
    return old ^ operand;
  } else {
    if constexpr (Real<T>) {
      if (ieee::is_nan(static_cast<std::conditional_t<NarrowFloat<T>, float, T>>(old))) return operand;
    }
    return (Op == op::min ? operand < old : old < operand) ? operand : old;
  }
}

/// What `order` asks of a load.
constexpr sycl::memory_order read_part(sycl::memory_order order) {
  if (order == sycl::memory_order::release) return sycl::memory_order::relaxed;
  return order == sycl::memory_order::acq_rel ? sycl::memory_order::acquire : order;
}

/// What `order` asks of a store.
constexpr sycl::memory_order write_part(sycl::memory_order order) {
  if (order == sycl::memory_order::acquire) return sycl::memory_order::relaxed;
  return order == sycl::memory_order::acq_rel ? sycl::memory_order::release : order;
}

/// The weakest order that gives all that `a` and `b` give.
constexpr sycl::memory_order join(sycl::memory_order a, sycl::memory_order b) {
  if (a == b || a == sycl::memory_order::seq_cst || b == sycl::memory_order::relaxed) return a;
  return b == sycl::memory_order::seq_cst || a == sycl::memory_order::relaxed ? b : sycl::memory_order::acq_rel;
}

} // namespace falx::detail::atomics
