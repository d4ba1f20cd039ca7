// The threads that run kernels on the CPU.
#pragma once

#include <falx/runtime/device.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace falx::detail::cpu {

/// FALX_CPU_THREADS, or the number of cores that the process may use. Throws if the variable is malformed.
unsigned thread_count();

/// The threads of the CPU device, or of a sub-device. They are numbered through the NUMA nodes, one after the other.
class thread_team {
public:
  thread_team(unsigned first, unsigned size);
  ~thread_team();

  [[nodiscard]] unsigned first() const { return m_first; }
  [[nodiscard]] unsigned size() const { return m_size; }

  /// How many of the threads are on each NUMA node that has any.
  [[nodiscard]] std::vector<unsigned> threads_by_node() const;

  /// Calls `run` for parts of [0, count), and rethrows the first exception. The calling thread takes part. A thread
  /// starts with the same fraction of every loop, and takes work from others only when that is done. A part that waits
  /// for an earlier one cannot hold it up.
  template <std::invocable<std::size_t, std::size_t> Run>
  void parallel_for(std::size_t count, std::size_t grain, const Run& run) const {
    const auto call = [](const void* closure, std::size_t begin, std::size_t end) {
      (*static_cast<const Run*>(closure))(begin, end);
    };
    parallel_for(count, grain, call, &run);
  }

private:
  struct arenas;

  void parallel_for(std::size_t count, std::size_t grain, void (*run)(const void*, std::size_t, std::size_t),
                    const void* closure) const;

  unsigned m_first;
  unsigned m_size;
  // Made by the first loop that needs them, since reading the machine's topology takes milliseconds.
  mutable std::once_flag m_has_arenas;
  mutable std::unique_ptr<arenas> m_arenas;
};

/// `cpu` is the CPU device or one of its sub-devices.
const thread_team& team_of(const device& cpu);

/// Whether this thread is inside a call of `run`.
bool is_in_parallel_loop();

} // namespace falx::detail::cpu
