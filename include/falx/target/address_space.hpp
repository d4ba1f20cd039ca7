// falx::detail::target::lies_in<Space>(pointer): whether a pointer that the calling work-item may use points into
// global, local or private memory.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/memory_model.hpp>

#if FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/builtins.hpp>
#elif !FALX_DETAIL_GPU_PASS
#include <falx/target/cpu/scheduler.hpp>
#endif

namespace falx::detail::target {

template <sycl::access::address_space Space> bool lies_in(const void* pointer) {
#if FALX_DETAIL_GPU_PASS
  const bool local = __nvvm_isspacep_shared(pointer);
  // What the kernel captured is private too, and PTX may leave it among the parameters.
  if constexpr (Space == sycl::access::address_space::private_space) return !local && !__nvvm_isspacep_global(pointer);
  return Space == sycl::access::address_space::local_space ? local : __nvvm_isspacep_global(pointer);
#elif FALX_DETAIL_SPIRV_PASS
  const bool local = __falx_is_local(pointer);
  if constexpr (Space == sycl::access::address_space::local_space) return local;
  return !local && __falx_is_private(pointer) == (Space == sycl::access::address_space::private_space);
#else
  return cpu::space_of(pointer) == Space;
#endif
}

} // namespace falx::detail::target
