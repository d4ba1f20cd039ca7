// The access policy of SYCL 1.2.1's access_mode::atomic.
#pragma once

#include <falx/core/multi_ptr.hpp>
#include <falx/kernel/atomics/atomic.hpp>
#include <falx/kernel/strided_view.hpp>

#include <type_traits>

namespace falx::detail {

template <sycl::access::address_space Space> struct atomic_access {
  template <class T> FALX_DETAIL_INLINE static sycl::atomic<T, Space> at(T* element) noexcept {
    return sycl::atomic<T, Space>(sycl::multi_ptr<T, Space>(element));
  }
};

template <sycl::access_mode Mode, sycl::access::address_space Space>
using access_for = std::conditional_t<Mode == sycl::access_mode::atomic, atomic_access<Space>, direct_access>;

} // namespace falx::detail
