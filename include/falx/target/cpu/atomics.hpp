// Atomics on the CPU. A work-group runs on one thread, so local memory needs neither locks nor fences.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/atomic_op.hpp>

#include <type_traits>

namespace falx::detail::atomics {

template <sycl::access::address_space Space>
inline constexpr bool one_thread = Space == sycl::access::address_space::local_space;

constexpr int builtin_order(sycl::memory_order order) {
  switch (order) {
  case sycl::memory_order::relaxed: return __ATOMIC_RELAXED;
  case sycl::memory_order::acquire: return __ATOMIC_ACQUIRE;
  case sycl::memory_order::release: return __ATOMIC_RELEASE;
  case sycl::memory_order::acq_rel: return __ATOMIC_ACQ_REL;
  default: return __ATOMIC_SEQ_CST;
  }
}

/// Local memory takes relaxed loads and stores, not plain ones. They are the same instructions, but they tell the
/// vectoriser that it must not run two work-items' updates side by side. The race detector needs the true order.
template <sycl::access::address_space Space> FALX_DETAIL_INLINE constexpr int order_in(sycl::memory_order order) {
  return one_thread<Space> && !checked ? __ATOMIC_RELAXED : builtin_order(order);
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T load(T* object, sycl::memory_order order, sycl::memory_scope /*scope*/) {
  T value;
  __atomic_load(object, &value, order_in<Space>(read_part(order)));
  return value;
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE void store(T* object, T value, sycl::memory_order order, sycl::memory_scope /*scope*/) {
  __atomic_store(object, &value, order_in<Space>(write_part(order)));
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE bool compare_exchange(T* object, T& expected, T desired, sycl::memory_order order,
                                         [[maybe_unused]] sycl::memory_scope scope) {
  if constexpr (one_thread<Space>) {
    using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const T found = atomics::load<Space>(object, order, scope);
    const bool equal = __builtin_bit_cast(bits, found) == __builtin_bit_cast(bits, expected);
    atomics::store<Space>(object, equal ? desired : found, order, scope); // no branch, so items can run in lockstep
    expected = found;
    return equal;
  } else {
    return __atomic_compare_exchange(object, &expected, &desired, false, builtin_order(order),
                                     builtin_order(read_part(order)));
  }
}

template <op Op, sycl::access::address_space Space, class T>
inline constexpr bool has_fetch =
    one_thread<Space> || Op == op::exchange || (std::is_integral_v<T> && Op != op::min && Op != op::max);

template <op Op, sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T fetch(T* object, T operand, sycl::memory_order order, [[maybe_unused]] sycl::memory_scope scope) {
  if constexpr (one_thread<Space>) {
    const T old = atomics::load<Space>(object, order, scope);
    atomics::store<Space>(object, atomics::apply<Op>(old, operand), order, scope);
    return old;
  } else if constexpr (Op == op::exchange) {
    T old;
    __atomic_exchange(object, &operand, &old, builtin_order(order));
    return old;
  } else if constexpr (Op == op::add) {
    return __atomic_fetch_add(object, operand, builtin_order(order));
  } else if constexpr (Op == op::bit_and) {
    return __atomic_fetch_and(object, operand, builtin_order(order));
  } else if constexpr (Op == op::bit_or) {
    return __atomic_fetch_or(object, operand, builtin_order(order));
  } else {
    static_assert(Op == op::bit_xor);
    return __atomic_fetch_xor(object, operand, builtin_order(order));
  }
}

FALX_DETAIL_INLINE void fence(sycl::memory_order order, sycl::memory_scope scope) {
  if (scope == sycl::memory_scope::device || scope == sycl::memory_scope::system) {
    __atomic_thread_fence(builtin_order(order));
  } else {
    __atomic_signal_fence(builtin_order(order));
  }
}

} // namespace falx::detail::atomics
