#include "runtime/scheduler/worker_pool.hpp"

#include "runtime/scheduler/spin.hpp"

#include <thread>
#include <utility>

namespace falx::detail {

void worker_pool::post(command_ptr ready) {
  std::unique_lock lock(m_mutex);
  m_ready.push_back(std::move(ready));
  m_has_ready = true;
  if (m_ready.size() > m_threads - m_busy && m_threads < m_max_threads) {
    std::thread([this] { work(); }).detach();
    ++m_threads;
  } else if (!m_one_spins || m_ready.size() > 1) {
    lock.unlock();
    m_posted.notify_one();
  }
}

bool worker_pool::drain() {
  const auto is_drained = [this] { return m_ready.empty() && m_busy == 0; };
  std::unique_lock lock(m_mutex);
  const bool had_work = !is_drained();
  m_drained.wait(lock, is_drained);
  return had_work;
}

void worker_pool::work() {
  for (std::unique_lock lock(m_mutex);;) {
    if (m_ready.empty() && !m_one_spins) {
      m_one_spins = true;
      lock.unlock();
      spin_until([this] { return m_has_ready.load(); });
      lock.lock();
      m_one_spins = false;
    }
    m_posted.wait(lock, [this] { return !m_ready.empty(); });
    command_ptr next = std::move(m_ready.front());
    m_ready.pop_front();
    m_has_ready = !m_ready.empty();
    ++m_busy;
    lock.unlock();
    m_run(std::move(next));
    lock.lock();
    if (--m_busy == 0 && m_ready.empty()) m_drained.notify_all();
  }
}

} // namespace falx::detail
