// The levels of the x86-64 ABI. falx++ builds for that of its machine, and libfalx checks it.
#pragma once

namespace falx::detail::cpu {

/// 3 for x86-64-v3, 1 for plain x86-64, and 0 on any other architecture.
inline unsigned x86_level_of_machine() {
#ifdef __x86_64__
  const auto all = [](auto... present) { return (present && ...); };
  if (!all(__builtin_cpu_supports("sse4.2"), __builtin_cpu_supports("popcnt"))) return 1;
  if (!all(__builtin_cpu_supports("avx2"), __builtin_cpu_supports("fma"), __builtin_cpu_supports("bmi2"))) return 2;
  if (!all(__builtin_cpu_supports("avx512bw"), __builtin_cpu_supports("avx512cd"), __builtin_cpu_supports("avx512dq"),
           __builtin_cpu_supports("avx512vl")))
    return 3;
  return 4;
#else
  return 0;
#endif
}

} // namespace falx::detail::cpu
