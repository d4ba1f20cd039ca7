// sycl_ext_intel_usm_address_spaces: pointers whose type says that they are into device or host memory.
#pragma once

#include <falx/core/multi_ptr.hpp>

#define SYCL_EXT_INTEL_USM_ADDRESS_SPACES 2

namespace sycl::ext::intel {

template <class T, access::decorated IsDecorated = access::decorated::legacy>
using device_ptr = multi_ptr<T, access::address_space::ext_intel_global_device_space, IsDecorated>;
template <class T> using raw_device_ptr = device_ptr<T, access::decorated::no>;
template <class T> using decorated_device_ptr = device_ptr<T, access::decorated::yes>;

template <class T, access::decorated IsDecorated = access::decorated::legacy>
using host_ptr = multi_ptr<T, access::address_space::ext_intel_global_host_space, IsDecorated>;
template <class T> using raw_host_ptr = host_ptr<T, access::decorated::no>;
template <class T> using decorated_host_ptr = host_ptr<T, access::decorated::yes>;

} // namespace sycl::ext::intel

namespace sycl {
// The names of the extension's first version.
using ext::intel::device_ptr;
using ext::intel::host_ptr;
} // namespace sycl
