// Atomic operations on 4- and 8-byte integers, floats and pointers. Each target supplies, in falx::detail::atomics:
//
//   T    load<Space>(T*, order, scope)
//   void store<Space>(T*, T, order, scope)
//   bool compare_exchange<Space>(T*, T& expected, T desired, order, scope)    strong; compares bits
//   bool has_fetch<Op, Space, T>                                               whether fetch takes these arguments
//   T    fetch<Op, Space>(T*, T, order, scope)                                 returns the old value
//   void fence(order, scope)
//
// Any order may be passed to any of them: the part that has no meaning for the operation is ignored.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/atomic_op.hpp>

#if FALX_DETAIL_GPU_PASS
#include <falx/target/nvptx/atomics.hpp>
#elif FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/atomics.hpp>
#else
#include <falx/target/cpu/atomics.hpp>
#endif

namespace falx::detail::atomics {

/// Replaces `*object` with `f(*object)` and returns the old value. `f` may be called several times.
template <sycl::access::address_space Space, class T, class F>
FALX_DETAIL_INLINE T update(T* object, F f, sycl::memory_order order, sycl::memory_scope scope) {
  T old = atomics::load<Space>(object, sycl::memory_order::relaxed, scope);
  while (!atomics::compare_exchange<Space>(object, old, f(old), order, scope)) {
  }
  return old;
}

/// Applies `Op` with one instruction where the target has one, and with a loop otherwise. Returns the old value.
template <op Op, sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T modify(T* object, T operand, sycl::memory_order order, sycl::memory_scope scope) {
  if constexpr (has_fetch<Op, Space, T>) {
    return atomics::fetch<Op, Space>(object, operand, order, scope);
  } else {
    if constexpr (Op == op::min || Op == op::max) {
      // Most candidates lose, and a loser need not take the cache line from the other cores.
      if (order == sycl::memory_order::relaxed) {
        const T old = atomics::load<Space>(object, order, scope);
        if (Op == op::min ? old <= operand : old >= operand) return old;
      }
    }
    return atomics::update<Space>(object, [operand](T old) { return atomics::apply<Op>(old, operand); }, order, scope);
  }
}

} // namespace falx::detail::atomics
