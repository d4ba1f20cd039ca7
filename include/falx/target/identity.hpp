// Numbers that tell types, and running work-items, apart.
#pragma once

#include <falx/core/config.hpp>

#if FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/builtins.hpp>
#endif

#include <cstdint>

namespace falx::detail {

/// FNV-1a.
constexpr std::uint64_t hash_text(const char* text, std::uint64_t hash = 0xcbf29ce484222325U) {
  for (; *text != 0; ++text) hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001b3U;
  return hash;
}

/// The same in both passes over a file that has GPU code. 0 in any other file.
#if FALX_DETAIL_HAS_GPU_CODE
template <class T> constexpr std::uint64_t stable_hash = hash_text(__builtin_sycl_unique_stable_name(T));
#else
template <class T> constexpr std::uint64_t stable_hash = 0;
#endif

/// Differs between the work-items of a kernel that has a sycl::stream.
#if FALX_DETAIL_GPU_PASS
FALX_DETAIL_INLINE std::uint64_t streaming_item() {
  std::uint64_t key = __nvvm_read_ptx_sreg_ctaid_z();
  key = key * __nvvm_read_ptx_sreg_nctaid_y() + __nvvm_read_ptx_sreg_ctaid_y();
  key = key * __nvvm_read_ptx_sreg_nctaid_x() + __nvvm_read_ptx_sreg_ctaid_x();
  key = key * __nvvm_read_ptx_sreg_ntid_z() + __nvvm_read_ptx_sreg_tid_z();
  key = key * __nvvm_read_ptx_sreg_ntid_y() + __nvvm_read_ptx_sreg_tid_y();
  return key * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
}
#elif FALX_DETAIL_SPIRV_PASS
FALX_DETAIL_INLINE std::uint64_t streaming_item() {
  std::uint64_t key = 0;
  for (int axis = 2; axis >= 0; --axis)
    key = (key * __spirv_BuiltInGlobalSize(axis)) + __spirv_BuiltInGlobalInvocationId(axis);
  return key;
}
#else
std::uint64_t streaming_item();
#endif

} // namespace falx::detail
