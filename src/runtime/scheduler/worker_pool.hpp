// Threads that start commands while the program does something else. Unlike TBB's workers, they may block.
#pragma once

#include <falx/runtime/command.hpp>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>

namespace falx::detail {

/// Grows on demand, and is never destroyed.
class worker_pool {
public:
  using job = void (*)(command_ptr);

  worker_pool(std::size_t max_threads, job run) : m_max_threads(max_threads), m_run(run) {}

  void post(command_ptr ready);

  /// Returns when no command is posted or running. False if that was so from the start.
  bool drain();

private:
  void work();

  std::size_t m_max_threads;
  job m_run;

  std::mutex m_mutex;
  std::condition_variable m_posted;
  std::condition_variable m_drained;
  std::deque<command_ptr> m_ready;
  std::atomic<bool> m_has_ready{false};
  std::size_t m_threads = 0;
  std::size_t m_busy = 0;
  bool m_one_spins = false;
};

} // namespace falx::detail
