// Atomics on an OpenCL device, as LLVM's instructions. falx++ makes SPIR-V's of them once it knows their address
// spaces.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/atomic_op.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail::atomics {

// An order or scope that is known only at run time becomes the strongest. Else there is a copy of the call for each.

FALX_DETAIL_INLINE constexpr int builtin_order(sycl::memory_order order) {
  if (!__builtin_constant_p(order)) return __ATOMIC_SEQ_CST;
  switch (order) {
  case sycl::memory_order::relaxed: return __ATOMIC_RELAXED;
  case sycl::memory_order::acquire: return __ATOMIC_ACQUIRE;
  case sycl::memory_order::release: return __ATOMIC_RELEASE;
  case sycl::memory_order::acq_rel: return __ATOMIC_ACQ_REL;
  default: return __ATOMIC_SEQ_CST;
  }
}

FALX_DETAIL_INLINE constexpr int builtin_scope(sycl::memory_scope scope) {
  if (!__builtin_constant_p(scope) || scope == sycl::memory_scope::system) return __MEMORY_SCOPE_SYSTEM;
  return scope == sycl::memory_scope::device ? __MEMORY_SCOPE_DEVICE : __MEMORY_SCOPE_WRKGRP;
}

FALX_DETAIL_INLINE void fence(sycl::memory_order order, sycl::memory_scope scope) {
  __scoped_atomic_thread_fence(builtin_order(order), builtin_scope(scope));
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T load(T* object, sycl::memory_order order, sycl::memory_scope scope) {
  T value;
  __scoped_atomic_load(object, &value, builtin_order(read_part(order)), builtin_scope(scope));
  return value;
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE void store(T* object, T value, sycl::memory_order order, sycl::memory_scope scope) {
  __scoped_atomic_store(object, &value, builtin_order(write_part(order)), builtin_scope(scope));
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE bool compare_exchange(T* object, T& expected, T desired, sycl::memory_order order,
                                         sycl::memory_scope scope) {
  return __scoped_atomic_compare_exchange(object, &expected, &desired, false, builtin_order(order),
                                          builtin_order(read_part(order)), builtin_scope(scope));
}

/// OpenCL has no atomics of 16 bits, so they work on the word that holds the number.
struct half_word {
  FALX_DETAIL_INLINE explicit half_word(void* object)
      : shift(reinterpret_cast<std::uintptr_t>(object) % 4 * 8),
        word(reinterpret_cast<std::uint32_t*>(static_cast<char*>(object) - (shift / 8))) {}

  std::uint32_t shift;
  std::uint32_t* word;
};

template <sycl::access::address_space Space, NarrowFloat T>
FALX_DETAIL_INLINE T load(T* object, sycl::memory_order order, sycl::memory_scope scope) {
  const auto [shift, word] = half_word(object);
  return __builtin_bit_cast(T, static_cast<std::uint16_t>(atomics::load<Space>(word, order, scope) >> shift));
}

template <sycl::access::address_space Space, NarrowFloat T>
FALX_DETAIL_INLINE bool compare_exchange(T* object, T& expected, T desired, sycl::memory_order order,
                                         sycl::memory_scope scope) {
  const auto [shift, word] = half_word(object);
  const auto wanted = __builtin_bit_cast(std::uint16_t, expected);
  const std::uint32_t change = wanted ^ __builtin_bit_cast(std::uint16_t, desired);
  std::uint32_t found = atomics::load<Space>(word, order, scope);
  while (static_cast<std::uint16_t>(found >> shift) == wanted)
    if (atomics::compare_exchange<Space>(word, found, found ^ (change << shift), order, scope)) return true;
  expected = __builtin_bit_cast(T, static_cast<std::uint16_t>(found >> shift));
  return false;
}

template <sycl::access::address_space Space, NarrowFloat T>
FALX_DETAIL_INLINE void store(T* object, T value, sycl::memory_order order, sycl::memory_scope scope) {
  T old = value;
  while (!atomics::compare_exchange<Space>(object, old, value, order, scope)) {
  }
}

/// Arithmetic on floating-point numbers is an extension of OpenCL.
template <op Op, sycl::access::address_space Space, class T>
inline constexpr bool has_fetch = std::is_integral_v<T> || (Op == op::exchange && !NarrowFloat<T>);

template <op Op, sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T fetch(T* object, T operand, sycl::memory_order wanted_order, sycl::memory_scope wanted_scope) {
  const int order = builtin_order(wanted_order);
  const int scope = builtin_scope(wanted_scope);
  T old;
  if constexpr (Op == op::exchange)
    __scoped_atomic_exchange(object, &operand, &old, order, scope);
  else if constexpr (Op == op::add)
    old = __scoped_atomic_fetch_add(object, operand, order, scope);
  else if constexpr (Op == op::bit_and)
    old = __scoped_atomic_fetch_and(object, operand, order, scope);
  else if constexpr (Op == op::bit_or)
    old = __scoped_atomic_fetch_or(object, operand, order, scope);
  else if constexpr (Op == op::bit_xor)
    old = __scoped_atomic_fetch_xor(object, operand, order, scope);
  else if constexpr (Op == op::min)
    old = __scoped_atomic_fetch_min(object, operand, order, scope);
  else
    old = __scoped_atomic_fetch_max(object, operand, order, scope);
  return old;
}

} // namespace falx::detail::atomics
