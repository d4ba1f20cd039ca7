// What differs between the processors that libfalx runs on: x86-64 and AArch64.
#pragma once

#include <cstdint>

namespace falx::detail::processor {

#ifdef __aarch64__

/// One step of a loop that waits for another thread. `yield` takes no time on a core with one thread.
inline void relax() { asm volatile("isb"); }

/// For this thread, subnormal operands and results become zero.
inline void flush_subnormals() {
  constexpr std::uint64_t flush_to_zero = 1U << 24U;
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  asm volatile("msr fpcr, %0" ::"r"(mode | flush_to_zero));
}

#else

inline void relax() { __builtin_ia32_pause(); }

inline void flush_subnormals() {
  constexpr std::uint32_t flush_results = 0x8000;
  constexpr std::uint32_t flush_operands = 0x40;
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | flush_results | flush_operands);
}

#endif

} // namespace falx::detail::processor
