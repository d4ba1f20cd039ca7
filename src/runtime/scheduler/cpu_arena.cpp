#include "runtime/scheduler/cpu_arena.hpp"

#include "runtime/scheduler/executor.hpp"
#include "runtime/scheduler/spin.hpp"
#include "runtime/scheduler/thread_pool.hpp"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <thread>
#include <utility>

namespace falx::detail {
namespace {

constexpr std::chrono::microseconds lookout_nap{20};

/// A command that takes longer gains from a worker of its own.
constexpr std::chrono::microseconds short_command{5};

/// After this many commands a worker gives its thread to an arena that has none.
constexpr unsigned turn_length = 256;

std::size_t max_workers() { return std::max(2U, cpu_device().compute_units); }

} // namespace

void cpu_arena::post(command_ptr ready) {
  const auto lock = lock_eagerly(m_mutex);
  const std::shared_ptr<command_queue>& queue = m_ready.emplace_back(std::move(ready))->queue;
  assert(queue->arena.get() == this);
  m_has_ready.store(true, std::memory_order_relaxed);
  if (m_workers == 0) {
    add_worker({queue, this});
  } else if (!m_has_lookout && !queue->options.in_order && (!m_one_spins || m_ready.size() > 1)) {
    add_lookout({queue, this});
  }
}

void cpu_arena::add_worker(const keeper& self) {
  cpu_pool().post([self] { self->work(self); });
  ++m_workers;
}

void cpu_arena::add_lookout(const keeper& self) {
  cpu_pool().post([self] { self->look_out(self); });
  m_has_lookout = true;
}

void cpu_arena::work(const keeper& self) {
  std::unique_lock lock(m_mutex);
  for (unsigned done = 1;; ++done) {
    if (m_ready.empty() && !m_one_spins) {
      m_one_spins = true;
      lock.unlock();
      spin_until([this] { return m_has_ready.load(); });
      lock = lock_eagerly(m_mutex);
      m_one_spins = false;
    }
    if (m_ready.empty()) break;
    if (done % turn_length == 0 && cpu_pool().has_backlog()) {
      add_worker(self); // to the back of the pool's line
      break;
    }
    command_ptr next = std::move(m_ready.front());
    m_ready.pop_front();
    m_has_ready.store(!m_ready.empty(), std::memory_order_relaxed);
    ++m_started;
    lock.unlock();
    executor::run_chain(std::move(next));
    lock = lock_eagerly(m_mutex);
  }
  --m_workers;
}

void cpu_arena::look_out(const keeper& self) {
  using clock = std::chrono::steady_clock;
  std::unique_lock lock(m_mutex);
  for (bool is_needed = true; is_needed;) {
    const std::uint64_t seen = m_started;
    const clock::time_point start = clock::now();
    lock.unlock();
    std::this_thread::sleep_for(lookout_nap);
    lock.lock();
    if (clock::now() - start > (m_started - seen) * short_command)
      for (std::size_t more = m_ready.size(); more > 0 && m_workers < max_workers(); --more) add_worker(self);
    is_needed = m_workers < max_workers() && (!m_ready.empty() || m_started != seen);
  }
  m_has_lookout = false;
}

} // namespace falx::detail
