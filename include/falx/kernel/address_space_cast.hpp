// sycl::address_space_cast, sycl_khr_static_addrspace_cast and sycl_khr_dynamic_addrspace_cast.
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/core/multi_ptr.hpp>
#include <falx/target/address_space.hpp>

#define SYCL_KHR_STATIC_ADDRSPACE_CAST 1
#define SYCL_KHR_DYNAMIC_ADDRSPACE_CAST 1

namespace sycl {

/// Null if `pointer` points into another address space. Constant memory is global memory.
template <access::address_space Space, access::decorated DecorateAddress, class ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType* pointer) {
  if constexpr (Space != access::address_space::generic_space) {
    constexpr bool global = Space == access::address_space::constant_space || falx::detail::is_part_of_global(Space);
    constexpr auto space = global ? access::address_space::global_space : Space;
    if (!falx::detail::target::lies_in<space>(const_cast<const std::remove_cv_t<ElementType>*>(pointer)))
      return nullptr;
  }
  return multi_ptr<ElementType, Space, DecorateAddress>(pointer);
}

namespace khr {

template <access::address_space Space, class ElementType>
multi_ptr<ElementType, Space, access::decorated::no> dynamic_addrspace_cast(ElementType* ptr) {
  return sycl::address_space_cast<Space, access::decorated::no>(ptr);
}

template <access::address_space Space, class ElementType, access::decorated DecorateAddress>
multi_ptr<ElementType, Space, DecorateAddress> dynamic_addrspace_cast(generic_ptr<ElementType, DecorateAddress> ptr) {
  return sycl::address_space_cast<Space, DecorateAddress>(ptr.get_raw());
}

template <access::address_space Space, class ElementType>
multi_ptr<ElementType, Space, access::decorated::no> static_addrspace_cast(ElementType* ptr) {
  return multi_ptr<ElementType, Space, access::decorated::no>(ptr);
}

template <access::address_space Space, class ElementType, access::decorated DecorateAddress>
multi_ptr<ElementType, Space, DecorateAddress> static_addrspace_cast(generic_ptr<ElementType, DecorateAddress> ptr) {
  return multi_ptr<ElementType, Space, DecorateAddress>(ptr.get_raw());
}

} // namespace khr
} // namespace sycl
