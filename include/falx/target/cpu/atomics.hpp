// Atomics on the CPU. A work-group runs on one thread, so local memory needs neither locks nor fences.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/atomic_op.hpp>
#include <falx/target/cpu/pass_protocol.hpp>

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

/// The passes take the lock off local operations, once lanes can no longer come between their load and their store.
template <sycl::access::address_space Space> constexpr bool is_load_and_store = one_thread<Space> && !cpu::has_passes;

// A macro, since the passes look for the marker in the very operand.
#ifdef FALX_DETAIL_PASS_CPU
#define FALX_DETAIL_OBJECT (one_thread<Space> ? static_cast<T*>(cpu::__falx_cpu_one_thread(object)) : object)
#else
#define FALX_DETAIL_OBJECT object
#endif

/// The race detector needs the true order.
template <sycl::access::address_space Space> FALX_DETAIL_INLINE constexpr int order_in(sycl::memory_order order) {
  return is_load_and_store<Space> && !checked ? __ATOMIC_RELAXED : builtin_order(order);
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T load(T* object, sycl::memory_order order, sycl::memory_scope /*scope*/) {
  T value;
  __atomic_load(FALX_DETAIL_OBJECT, &value, order_in<Space>(read_part(order)));
  return value;
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE void store(T* object, T value, sycl::memory_order order, sycl::memory_scope /*scope*/) {
  __atomic_store(FALX_DETAIL_OBJECT, &value, order_in<Space>(write_part(order)));
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE bool compare_exchange(T* object, T& expected, T desired, sycl::memory_order order,
                                         [[maybe_unused]] sycl::memory_scope scope) {
  if constexpr (is_load_and_store<Space>) {
    const T found = atomics::load<Space>(object, order, scope);
    const bool equal = __builtin_bit_cast(bits_of<T>, found) == __builtin_bit_cast(bits_of<T>, expected);
    if (equal) atomics::store<Space>(object, desired, order, scope);
    expected = found;
    return equal;
  } else {
    return __atomic_compare_exchange(FALX_DETAIL_OBJECT, &expected, &desired, false, builtin_order(order),
                                     builtin_order(read_part(order)));
  }
}

/// The lanes of a vector would make each other's swaps fail. The thread sanitizer does not know this instruction.
#if defined(FALX_DETAIL_PASS_CPU) && !defined(__SANITIZE_THREAD__)
template <class T> constexpr bool adds_reals = std::is_same_v<T, float> || std::is_same_v<T, double>;
#else
template <class T> constexpr bool adds_reals = false;
#endif

template <op Op, sycl::access::address_space Space, class T>
inline constexpr bool has_fetch =
    (one_thread<Space> && !NarrowFloat<T>) || Op == op::exchange || (Op == op::add && adds_reals<T>) ||
    (std::is_integral_v<T> && Op != op::min && Op != op::max);

template <op Op, sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T fetch(T* object, T operand, sycl::memory_order order, [[maybe_unused]] sycl::memory_scope scope) {
  if constexpr (is_load_and_store<Space>) {
    const T old = atomics::load<Space>(object, order, scope);
    atomics::store<Space>(object, atomics::apply<Op>(old, operand), order, scope);
    return old;
  } else if constexpr (Op == op::exchange) {
    T old;
    __atomic_exchange(FALX_DETAIL_OBJECT, &operand, &old, builtin_order(order));
    return old;
  } else if constexpr (Op == op::add) {
    return __atomic_fetch_add(FALX_DETAIL_OBJECT, operand, builtin_order(order));
  } else if constexpr (Op == op::bit_and) {
    return __atomic_fetch_and(FALX_DETAIL_OBJECT, operand, builtin_order(order));
  } else if constexpr (Op == op::bit_or) {
    return __atomic_fetch_or(FALX_DETAIL_OBJECT, operand, builtin_order(order));
#ifdef FALX_DETAIL_PASS_CPU // GCC has neither
  } else if constexpr (Op == op::min) {
    return __atomic_fetch_min(FALX_DETAIL_OBJECT, operand, builtin_order(order));
  } else if constexpr (Op == op::max) {
    return __atomic_fetch_max(FALX_DETAIL_OBJECT, operand, builtin_order(order));
#endif
  } else {
    static_assert(Op == op::bit_xor);
    return __atomic_fetch_xor(FALX_DETAIL_OBJECT, operand, builtin_order(order));
  }
}

#undef FALX_DETAIL_OBJECT

FALX_DETAIL_INLINE void fence(sycl::memory_order order, sycl::memory_scope scope) {
  if (scope == sycl::memory_scope::device || scope == sycl::memory_scope::system) {
    __atomic_thread_fence(builtin_order(order));
  } else {
    __atomic_signal_fence(builtin_order(order));
  }
}

} // namespace falx::detail::atomics
