#include "runtime/scheduler/thread_pool.hpp"

#include "runtime/process.hpp"
#include "runtime/scheduler/spin.hpp"

#include <falx/runtime/device.hpp>
#include <falx/runtime/failure.hpp>

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

namespace falx::detail {
namespace {

/// A pool that starts no job for this long is taken to be stuck.
constexpr std::chrono::milliseconds patience{10};

constinit thread_local bool belongs_to_pool = false;

struct pools {
  // An arena has a lookout as well as its workers.
  thread_pool cpu{2 * std::size_t{cpu_device().compute_units} + 2, false};
  thread_pool host_tasks{64, true};
};

constinit std::atomic<pools*> made_pools{nullptr};

pools& the_pools() {
  static pools& instance = *[] {
    made_pools = new pools;
    static_cast<void>(std::atexit(drain_pools));
    // A child has none of the threads, and their mutexes may be held. So it starts afresh, and destroys nothing.
    pthread_atfork(nullptr, nullptr, [] { std::construct_at(made_pools.load()); });
    return made_pools.load();
  }();
  return instance;
}

/// Static objects that were made before the pools are destroyed after the atexit handler, and may submit more.
[[gnu::destructor(finish_commands_priority)]] void drain_at_last() { drain_pools(); }

} // namespace

void thread_pool::post(std::function<void()> job) {
  std::unique_lock lock(m_mutex);
  m_jobs.push_back(std::move(job));
  m_has_jobs = true;
  if (missing_threads() > 0 && m_threads < m_usual_threads && add_thread()) return;
  if (missing_threads() > 0 && m_jobs_may_block && !m_is_watched) {
    std::thread([this] { watch(); }).detach();
    m_is_watched = true;
  }
  if (m_one_spins && m_jobs.size() == 1) return;
  lock.unlock();
  m_posted.notify_one();
}

bool thread_pool::drain() {
  const auto is_drained = [this] { return m_jobs.empty() && m_busy == 0; };
  std::unique_lock lock(m_mutex);
  const bool had_work = !is_drained();
  m_drained.wait(lock, is_drained);
  return had_work;
}

std::size_t thread_pool::missing_threads() const { return m_jobs.size() - std::min(m_jobs.size(), m_threads - m_busy); }

bool thread_pool::add_thread() {
  try {
    std::thread([this] { work(); }).detach();
  } catch (const std::system_error&) {
    if (m_threads == 0) throw;
    return false; // the system has no more, so the job waits for one of those that there are
  }
  ++m_threads;
  return true;
}

void thread_pool::work() {
  belongs_to_pool = true;
  for (std::unique_lock lock(m_mutex);;) {
    if (m_jobs.empty() && m_threads > m_usual_threads) {
      --m_threads;
      return;
    }
    if (m_jobs.empty() && !m_one_spins) {
      m_one_spins = true;
      lock.unlock();
      spin_until([this] { return has_backlog(); });
      lock.lock();
      m_one_spins = false;
    }
    m_posted.wait(lock, [this] { return !m_jobs.empty(); });
    std::function<void()> job = std::move(m_jobs.front());
    m_jobs.pop_front();
    m_has_jobs = !m_jobs.empty();
    ++m_busy;
    ++m_started;
    lock.unlock();
    std::exchange(job, nullptr)(); // what the job holds is let go of before the lock is taken
    lock.lock();
    if (--m_busy == 0 && m_jobs.empty()) m_drained.notify_all();
  }
}

// Doubling reaches any number soon, and a mere burst of short jobs adds no thread.
void thread_pool::watch() {
  std::unique_lock lock(m_mutex);
  while (missing_threads() > 0) {
    const std::uint64_t seen = m_started;
    lock.unlock();
    std::this_thread::sleep_for(patience);
    lock.lock();
    if (m_started != seen) continue;
    for (std::size_t more = std::min(missing_threads(), m_threads); more > 0 && add_thread();) --more;
  }
  m_is_watched = false;
}

thread_pool& cpu_pool() { return the_pools().cpu; }
thread_pool& host_task_pool() { return the_pools().host_tasks; }

void drain_pools() {
  if (made_pools == nullptr || belongs_to_pool || is_in_cpu_kernel()) return;
  // Each pool feeds the other.
  while (cpu_pool().drain() || host_task_pool().drain() || cpu_pool().drain()) {
  }
}

} // namespace falx::detail
