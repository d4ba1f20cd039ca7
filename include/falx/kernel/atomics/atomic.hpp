// sycl::atomic, the deprecated forerunner of atomic_ref.
#pragma once

#include <falx/core/multi_ptr.hpp>
#include <falx/kernel/atomics/atomic_ref.hpp>

#include <type_traits>

#define FALX_DETAIL_ATOMIC_UPDATES(X)                                                                                  \
  X(store) X(exchange) X(fetch_add) X(fetch_sub) X(fetch_and) X(fetch_or) X(fetch_xor) X(fetch_min) X(fetch_max)

namespace sycl {

template <class T, access::address_space AddressSpace = access::address_space::global_space> class atomic {
  using reference =
      atomic_ref<T, memory_order::relaxed,
                 AddressSpace == access::address_space::local_space ? memory_scope::work_group : memory_scope::device,
                 AddressSpace>;

public:
  template <class PointerT, access::decorated IsDecorated>
  atomic(multi_ptr<PointerT, AddressSpace, IsDecorated> pointer) : m_object(reinterpret_cast<T*>(pointer.get_raw())) {
    static_assert(sizeof(PointerT) == sizeof(T), "sycl::atomic<T> needs a pointer to an object of the size of T");
  }

  T load(memory_order order = memory_order::relaxed) const { return reference(*m_object).load(order); }

  bool compare_exchange_strong(T& expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) const {
    return reference(*m_object).compare_exchange_strong(expected, desired, success, failure);
  }

#define FALX_DETAIL_MEMBER(name)                                                                                       \
  auto name(T operand, memory_order order = memory_order::relaxed) const {                                             \
    return reference(*m_object).name(operand, order);                                                                  \
  }
  FALX_DETAIL_ATOMIC_UPDATES(FALX_DETAIL_MEMBER)
#undef FALX_DETAIL_MEMBER

private:
  T* m_object;
};

template <class T, access::address_space AddressSpace>
T atomic_load(atomic<T, AddressSpace> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, access::address_space AddressSpace>
bool atomic_compare_exchange_strong(atomic<T, AddressSpace> object, T& expected, std::type_identity_t<T> desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define FALX_DETAIL_FREE(name)                                                                                         \
  template <class T, access::address_space AddressSpace>                                                               \
  auto atomic_##name(atomic<T, AddressSpace> object, std::type_identity_t<T> operand,                                  \
                     memory_order order = memory_order::relaxed) {                                                     \
    return object.name(operand, order);                                                                                \
  }
FALX_DETAIL_ATOMIC_UPDATES(FALX_DETAIL_FREE)
#undef FALX_DETAIL_FREE
#undef FALX_DETAIL_ATOMIC_UPDATES

} // namespace sycl
