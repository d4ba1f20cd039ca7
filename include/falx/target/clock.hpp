// Counters that a work-item can read, in units of the target's choice.
#pragma once

#include <falx/core/config.hpp>

#include <cstdint>

#if FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/builtins.hpp>
#elif !FALX_DETAIL_GPU_PASS && !defined(__x86_64__)
#include <ctime>
#endif

namespace falx::detail::target {

/// All work-items of the device read one counter.
FALX_DETAIL_INLINE std::uint64_t device_clock() {
#if FALX_DETAIL_GPU_PASS
  std::uint64_t nanoseconds = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
#elif FALX_DETAIL_SPIRV_PASS
  __falx_needs_aspect(sycl::aspect::ext_oneapi_clock_device);
  return 0;
#elif defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  std::timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<std::uint64_t>((now.tv_sec * 1'000'000'000) + now.tv_nsec);
#endif
}

/// The work-items of a work-group read one counter, which may be finer than the device's.
FALX_DETAIL_INLINE std::uint64_t work_group_clock() {
#if FALX_DETAIL_GPU_PASS
  return static_cast<std::uint64_t>(__nvvm_read_ptx_sreg_clock64());
#else
  return device_clock();
#endif
}

} // namespace falx::detail::target
