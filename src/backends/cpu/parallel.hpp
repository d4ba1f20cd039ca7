// The threads that run kernels on the CPU.
#pragma once

#include <concepts>
#include <cstddef>

namespace falx::detail::cpu {

/// FALX_CPU_THREADS, or the number of cores that the process may use. Throws if the variable is malformed.
unsigned thread_count();

/// Calls `run` for parts of [0, count) on all threads, this one included, and rethrows the first exception.
void parallel_for(std::size_t count, std::size_t grain, void (*run)(const void*, std::size_t, std::size_t),
                  const void* closure);

template <std::invocable<std::size_t, std::size_t> Run>
void parallel_for(std::size_t count, std::size_t grain, const Run& run) {
  const auto call = [](const void* closure, std::size_t begin, std::size_t end) {
    (*static_cast<const Run*>(closure))(begin, end);
  };
  parallel_for(count, grain, call, &run);
}

/// Whether this thread is inside a call of `run`.
bool is_in_parallel_loop();

} // namespace falx::detail::cpu
