// The x86-64 level that a file is built for, and that of the CPU that runs it.
#pragma once

// NOLINTBEGIN(*-reserved-identifier): symbols of the implementation, beside the user's own
extern "C" {

/// A file needs the level `required`, and has code for `used`. If the CPU lacks the first, this ends the program with
/// a message. If it lacks only the second, the program may know what it does, so the message waits for an illegal
/// instruction.
void __falx_cpu_check_level(unsigned required, unsigned used) noexcept;

/// The level whose kernels should run: the CPU's, or FALX_CPU_LEVEL if that is lower. The passes call it.
unsigned __falx_cpu_level();
}
// NOLINTEND(*-reserved-identifier)

// falx++ defines this as the level that it has chosen, or as 1 if the user has.
#if defined(FALX_DETAIL_CPU_LEVEL) && defined(__x86_64__) && !defined(FALX_DETAIL_DEVICE_PASS)
namespace falx::detail::cpu {

/// Runs before the file's other initialisers, which may have new instructions. A call with two constants has none.
[[gnu::constructor(101)]] static void check_level() {
#if defined(__AVX512F__)
  constexpr unsigned used = 4;
#elif defined(__AVX2__)
  constexpr unsigned used = 3;
#elif defined(__SSE4_2__)
  constexpr unsigned used = 2;
#else
  constexpr unsigned used = 1;
#endif
  __falx_cpu_check_level(FALX_DETAIL_CPU_LEVEL < used ? FALX_DETAIL_CPU_LEVEL : used, used);
}

} // namespace falx::detail::cpu
#endif
