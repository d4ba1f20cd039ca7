// sycl::atomic_ref and sycl::atomic_fence.
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/target/atomics.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace sycl {

inline void atomic_fence(memory_order order, memory_scope scope) { falx::detail::atomics::fence(order, scope); }

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static_assert(((std::is_arithmetic_v<T> || std::is_pointer_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8)) ||
                    falx::detail::atomics::NarrowFloat<T>,
                "sycl::atomic_ref takes an integer of 32 or 64 bits, float, double, half, bfloat16 or a pointer");
  static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                "the default order of sycl::atomic_ref must be relaxed, acq_rel or seq_cst");
  static_assert(AddressSpace == access::address_space::global_space ||
                    AddressSpace == access::address_space::local_space ||
                    AddressSpace == access::address_space::generic_space,
                "the address space of sycl::atomic_ref must be global_space, local_space or generic_space");

  using op = falx::detail::atomics::op;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = falx::detail::atomics::read_part(DefaultOrder);
  static constexpr memory_order default_write_order = falx::detail::atomics::write_part(DefaultOrder);
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T& object) : m_object(&object) {}
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  ~atomic_ref() = default;

  [[nodiscard]] bool is_lock_free() const noexcept { return true; }

  // Everything below is inlined, so that the order and the scope are constants when the instruction is chosen.

  FALX_DETAIL_INLINE void store(T operand, memory_order order = default_write_order,
                                memory_scope scope = DefaultScope) const noexcept {
    falx::detail::atomics::store<AddressSpace>(m_object, operand, order, scope);
  }

  FALX_DETAIL_INLINE T load(memory_order order = default_read_order, memory_scope scope = DefaultScope) const noexcept {
    return falx::detail::atomics::load<AddressSpace>(m_object, order, scope);
  }

  T operator=(T desired) const noexcept {
    store(desired);
    return desired;
  }

  operator T() const noexcept { return load(); }

  FALX_DETAIL_INLINE bool compare_exchange_strong(T& expected, T desired, memory_order order = DefaultOrder,
                                                  memory_scope scope = DefaultScope) const noexcept {
    return falx::detail::atomics::compare_exchange<AddressSpace>(m_object, expected, desired, order, scope);
  }

  FALX_DETAIL_INLINE bool compare_exchange_strong(T& expected, T desired, memory_order success, memory_order failure,
                                                  memory_scope scope = DefaultScope) const noexcept {
    return compare_exchange_strong(expected, desired, falx::detail::atomics::join(success, failure), scope);
  }

  FALX_DETAIL_INLINE bool compare_exchange_weak(T& expected, T desired, memory_order order = DefaultOrder,
                                                memory_scope scope = DefaultScope) const noexcept {
    return compare_exchange_strong(expected, desired, order, scope);
  }

  FALX_DETAIL_INLINE bool compare_exchange_weak(T& expected, T desired, memory_order success, memory_order failure,
                                                memory_scope scope = DefaultScope) const noexcept {
    return compare_exchange_strong(expected, desired, success, failure, scope);
  }

#define FALX_DETAIL_FETCH(name, operation, constraint)                                                                 \
  FALX_DETAIL_INLINE T name(T operand, memory_order order = DefaultOrder, memory_scope scope = DefaultScope)           \
      const noexcept                                                                                                   \
    requires(constraint)                                                                                               \
  {                                                                                                                    \
    return falx::detail::atomics::modify<op::operation, AddressSpace>(m_object, operand, order, scope);                \
  }
  FALX_DETAIL_FETCH(exchange, exchange, true)
  FALX_DETAIL_FETCH(fetch_and, bit_and, std::integral<T>)
  FALX_DETAIL_FETCH(fetch_or, bit_or, std::integral<T>)
  FALX_DETAIL_FETCH(fetch_xor, bit_xor, std::integral<T>)
  FALX_DETAIL_FETCH(fetch_min, min, !std::is_pointer_v<T>)
  FALX_DETAIL_FETCH(fetch_max, max, !std::is_pointer_v<T>)
#undef FALX_DETAIL_FETCH

  FALX_DETAIL_INLINE T fetch_add(difference_type operand, memory_order order = DefaultOrder,
                                 memory_scope scope = DefaultScope) const noexcept {
    if constexpr (std::is_pointer_v<T>) {
      const std::ptrdiff_t bytes = operand * static_cast<std::ptrdiff_t>(sizeof(std::remove_pointer_t<T>));
      auto* const address = reinterpret_cast<std::ptrdiff_t*>(m_object);
      return std::bit_cast<T>(falx::detail::atomics::modify<op::add, AddressSpace>(address, bytes, order, scope));
    } else {
      return falx::detail::atomics::modify<op::add, AddressSpace>(m_object, operand, order, scope);
    }
  }

  FALX_DETAIL_INLINE T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
                                 memory_scope scope = DefaultScope) const noexcept {
    return fetch_add(negate(operand), order, scope);
  }

  T operator+=(difference_type operand) const noexcept {
    if constexpr (std::is_pointer_v<T>) {
      return fetch_add(operand) + operand;
    } else {
      return falx::detail::atomics::apply<op::add>(fetch_add(operand), operand);
    }
  }
  T operator-=(difference_type operand) const noexcept { return *this += negate(operand); }
  T operator&=(T operand) const noexcept
    requires std::integral<T>
  {
    return fetch_and(operand) & operand;
  }
  T operator|=(T operand) const noexcept
    requires std::integral<T>
  {
    return fetch_or(operand) | operand;
  }
  T operator^=(T operand) const noexcept
    requires std::integral<T>
  {
    return fetch_xor(operand) ^ operand;
  }
  T operator++() const noexcept
    requires(!falx::detail::atomics::Real<T>)
  {
    return *this += 1;
  }
  T operator--() const noexcept
    requires(!falx::detail::atomics::Real<T>)
  {
    return *this -= 1;
  }
  T operator++(int) const noexcept
    requires(!falx::detail::atomics::Real<T>)
  {
    return fetch_add(1);
  }
  T operator--(int) const noexcept
    requires(!falx::detail::atomics::Real<T>)
  {
    return fetch_sub(1);
  }

private:
  static constexpr difference_type negate(difference_type x) {
    if constexpr (falx::detail::atomics::Real<T>) {
      return -x;
    } else {
      return static_cast<difference_type>(0U - static_cast<std::make_unsigned_t<difference_type>>(x));
    }
  }

  T* m_object;
};

} // namespace sycl
