// Threads that run commands while the program does something else. Unlike TBB's workers, they may block.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>

namespace falx::detail {

/// Grows on demand, and is never destroyed.
class thread_pool {
public:
  /// If jobs may wait for each other, the pool grows past `usual_threads` whenever all its threads are stuck.
  thread_pool(std::size_t usual_threads, bool jobs_may_block)
      : m_usual_threads(usual_threads), m_jobs_may_block(jobs_may_block) {}

  void post(std::function<void()> job);

  /// Whether a job is waiting for a thread.
  bool has_backlog() const { return m_has_jobs.load(std::memory_order_relaxed); }

  /// Returns when no job is posted or running. False if that was so from the start.
  bool drain();

private:
  // These two need the lock.
  std::size_t missing_threads() const;
  bool add_thread();

  void work();
  void watch();

  std::size_t m_usual_threads;
  bool m_jobs_may_block;

  std::mutex m_mutex;
  std::condition_variable m_posted;
  std::condition_variable m_drained;
  std::deque<std::function<void()>> m_jobs;
  std::atomic<bool> m_has_jobs{false};
  std::size_t m_threads = 0;
  std::size_t m_busy = 0;
  std::uint64_t m_started = 0;
  bool m_one_spins = false;
  bool m_is_watched = false;
};

/// Runs the work of CPU queues.
thread_pool& cpu_pool();

thread_pool& host_task_pool();

/// Returns when neither pool has a job. Does nothing inside a command, which would wait for itself.
void drain_pools();

} // namespace falx::detail
