// Atomics on the GPU: each operation is one PTX instruction that carries the order, the scope and the state space.
// Sequential consistency adds a leading fence.sc, as in "A Formal Analysis of the NVIDIA PTX Memory Consistency Model".
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/architecture.hpp>
#include <falx/target/atomic_op.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::atomics {

/// The text of an instruction, joined at compile time for `asm`.
class instruction {
public:
  template <class... Parts> consteval explicit instruction(Parts... parts) { (append(parts), ...); }
  [[nodiscard]] constexpr const char* data() const { return m_text; }
  [[nodiscard]] constexpr std::size_t size() const { return m_size; }

private:
  consteval void append(const char* part) {
    while (*part != '\0') m_text[m_size++] = *part++;
  }

  char m_text[96]{};
  std::size_t m_size = 0;
};

/// The qualifiers that an order and a scope become.
template <sycl::memory_order Order, sycl::memory_scope Scope> struct qualifiers {
  static consteval const char* semantics_of(sycl::memory_order order) {
    switch (order) {
    case sycl::memory_order::relaxed: return ".relaxed";
    case sycl::memory_order::acquire: return ".acquire";
    case sycl::memory_order::release: return ".release";
    default: return ".acq_rel";
    }
  }
  static consteval const char* scope() {
    if (Scope == sycl::memory_scope::system) return ".sys";
    return Scope == sycl::memory_scope::device ? ".gpu" : ".cta";
  }
  static constexpr sycl::memory_order order = Order;
  static constexpr const char* read = semantics_of(read_part(Order));
  static constexpr const char* write = semantics_of(write_part(Order));
  static constexpr const char* both = semantics_of(Order);
};

/// Calls `f(Qualifiers)` with the scope as a constant. No PTX scope is narrower than the work-group.
template <sycl::memory_order Order, class F> FALX_DETAIL_INLINE void with_scope(sycl::memory_scope scope, F f) {
  switch (scope) {
  case sycl::memory_scope::system: return f(qualifiers<Order, sycl::memory_scope::system>{});
  case sycl::memory_scope::device: return f(qualifiers<Order, sycl::memory_scope::device>{});
  default: return f(qualifiers<Order, sycl::memory_scope::work_group>{});
  }
}

FALX_DETAIL_INLINE void fence(sycl::memory_order order, sycl::memory_scope scope) {
  if (order == sycl::memory_order::relaxed || scope == sycl::memory_scope::work_item) {
    asm volatile("" ::: "memory");
    return;
  }
  with_scope<sycl::memory_order::acq_rel>(scope, [order]<class Q>(Q) {
    if (order == sycl::memory_order::seq_cst) {
      asm volatile((instruction("fence.sc", Q::scope(), ";"))::: "memory");
    } else {
      asm volatile((instruction("fence.acq_rel", Q::scope(), ";"))::: "memory");
    }
  });
}

template <class F> FALX_DETAIL_INLINE void with_qualifiers(sycl::memory_order order, sycl::memory_scope scope, F f) {
  if (order == sycl::memory_order::seq_cst) fence(order, scope);
  switch (order) {
  case sycl::memory_order::relaxed: return with_scope<sycl::memory_order::relaxed>(scope, f);
  case sycl::memory_order::acquire: return with_scope<sycl::memory_order::acquire>(scope, f);
  case sycl::memory_order::release: return with_scope<sycl::memory_order::release>(scope, f);
  default: return with_scope<sycl::memory_order::acq_rel>(scope, f);
  }
}

template <sycl::access::address_space Space>
inline constexpr const char* state_space = Space == sycl::access::address_space::global_space  ? ".global"
                                           : Space == sycl::access::address_space::local_space ? ".shared"
                                                                                               : "";

/// The address of `object` within its state space.
template <sycl::access::address_space Space> FALX_DETAIL_INLINE std::uint64_t address_in(void* object) {
  if constexpr (Space == sycl::access::address_space::global_space) {
    return reinterpret_cast<std::uint64_t>((__attribute__((address_space(1))) void*)object);
  } else if constexpr (Space == sycl::access::address_space::local_space) {
    return reinterpret_cast<std::uint64_t>((__attribute__((address_space(3))) void*)object);
  } else {
    return reinterpret_cast<std::uint64_t>(object);
  }
}

/// Operands travel in untyped registers, which PTX accepts for every type of their size.
template <class T> inline constexpr const char* untyped = sizeof(T) == 2 ? ".b16" : sizeof(T) == 4 ? ".b32" : ".b64";
template <class T> inline constexpr const char* constraint = sizeof(T) == 2 ? "h" : sizeof(T) == 4 ? "r" : "l";
template <class T> inline constexpr instruction register_in{constraint<T>};
template <class T> inline constexpr instruction register_out{"=", constraint<T>};

template <op Op> consteval const char* op_name() {
  switch (Op) {
  case op::exchange: return ".exch";
  case op::add: return ".add";
  case op::bit_and: return ".and";
  case op::bit_or: return ".or";
  case op::bit_xor: return ".xor";
  case op::min: return ".min";
  case op::max: return ".max";
  }
}

template <op Op, class T> consteval const char* type_name() {
  if (Op != op::add && Op != op::min && Op != op::max) return untyped<T>;
  if (NarrowFloat<T>) return std::is_same_v<T, sycl::half> ? ".noftz.f16" : ".noftz.bf16";
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? ".f32" : ".f64";
  if (Op != op::add && std::is_signed_v<T>) return sizeof(T) == 4 ? ".s32" : ".s64";
  return sizeof(T) == 4 ? ".u32" : ".u64";
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T load(T* object, sycl::memory_order order, sycl::memory_scope scope) {
  bits_of<T> value = 0;
  with_qualifiers(order, scope, [&]<class Q>(Q) {
    asm volatile((instruction("ld", Q::read, Q::scope(), state_space<Space>, untyped<T>, " %0, [%1];"))
                 : (register_out<T>)(value)
                 : "l"(address_in<Space>(object))
                 : "memory");
  });
  return __builtin_bit_cast(T, value);
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE void store(T* object, T value, sycl::memory_order order, sycl::memory_scope scope) {
  with_qualifiers(order, scope, [&]<class Q>(Q) {
    asm volatile((instruction("st", Q::write, Q::scope(), state_space<Space>, untyped<T>, " [%0], %1;"))
                 :
                 : "l"(address_in<Space>(object)), (register_in<T>)(__builtin_bit_cast(bits_of<T>, value))
                 : "memory");
  });
}

template <sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE bool compare_exchange(T* object, T& expected, T desired, sycl::memory_order order,
                                         sycl::memory_scope scope) {
  const auto wanted = __builtin_bit_cast(bits_of<T>, expected);
  bits_of<T> found = 0;
  with_qualifiers(order, scope, [&]<class Q>(Q) {
    asm volatile(
        (instruction("atom", Q::both, Q::scope(), state_space<Space>, ".cas", untyped<T>, " %0, [%1], %2, %3;"))
        : (register_out<T>)(found)
        : "l"(address_in<Space>(object)), (register_in<T>)(wanted),
          (register_in<T>)(__builtin_bit_cast(bits_of<T>, desired))
        : "memory");
  });
  expected = __builtin_bit_cast(T, found);
  return found == wanted;
}

template <op Op, sycl::access::address_space Space, class T>
inline constexpr bool has_fetch =
    NarrowFloat<T> ? Op == op::add && target::compute_capability >= (std::is_same_v<T, sycl::half> ? 70 : 90)
                   : std::is_integral_v<T> || Op == op::exchange || Op == op::add;

/// A relaxed operation of device scope, the only kind that LLVM 22's built-ins give whatever they are asked for.
template <op Op, class T> FALX_DETAIL_INLINE T fetch_with_builtin(T* object, T operand) {
  constexpr int order = __ATOMIC_RELAXED;
  constexpr int scope = __MEMORY_SCOPE_DEVICE;
  if constexpr (Op == op::add)
    return __scoped_atomic_fetch_add(object, operand, order, scope);
  else if constexpr (Op == op::bit_and)
    return __scoped_atomic_fetch_and(object, operand, order, scope);
  else if constexpr (Op == op::bit_or)
    return __scoped_atomic_fetch_or(object, operand, order, scope);
  else if constexpr (Op == op::bit_xor)
    return __scoped_atomic_fetch_xor(object, operand, order, scope);
  else if constexpr (Op == op::min)
    return __scoped_atomic_fetch_min(object, operand, order, scope);
  else
    return __scoped_atomic_fetch_max(object, operand, order, scope);
}

template <op Op, sycl::access::address_space Space, class T>
FALX_DETAIL_INLINE T fetch(T* object, T operand, sycl::memory_order order, sycl::memory_scope scope) {
  // LLVM infers the state space for a built-in but not for inline PTX, where a generic address costs a third more
  // (scattered adds on an H200).
  if constexpr (Space == sycl::access::address_space::generic_space && Op != op::exchange && !NarrowFloat<T>) {
    if (order == sycl::memory_order::relaxed && scope != sycl::memory_scope::system)
      return atomics::fetch_with_builtin<Op>(object, operand);
  }
  bits_of<T> old = 0;
  with_qualifiers(order, scope, [&]<class Q>(Q) {
    asm volatile((instruction("atom", Q::both, Q::scope(), state_space<Space>, op_name<Op>(), type_name<Op, T>(),
                              " %0, [%1], %2;"))
                 : (register_out<T>)(old)
                 : "l"(address_in<Space>(object)), (register_in<T>)(__builtin_bit_cast(bits_of<T>, operand))
                 : "memory");
  });
  return __builtin_bit_cast(T, old);
}

} // namespace falx::detail::atomics
