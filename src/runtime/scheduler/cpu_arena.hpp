// The ready commands of one CPU queue, and the threads that serve them.
//
// A worker stays with its arena while commands keep coming, so threads that submit to different queues share no lock.
// One worker is the fastest for short commands, since more would only fight for the lock. So a second thread, the
// lookout, mostly sleeps, and calls in more workers when it sees commands wait behind a long one.
#pragma once

#include <falx/runtime/command.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>

namespace falx::detail {

class cpu_arena {
public:
  cpu_arena() = default;
  cpu_arena(const cpu_arena&) = delete;
  cpu_arena& operator=(const cpu_arena&) = delete;

  /// The lock is for ThreadSanitizer, as in ~command_queue().
  ~cpu_arena() { const std::scoped_lock lock(m_mutex); }

  /// `ready` belongs to this arena's queue. A thread that waits for it may claim it first.
  void post(command_ptr ready);

private:
  using keeper = std::shared_ptr<cpu_arena>; ///< it shares the ownership of the queue

  // These need the lock.
  void add_worker(const keeper& self);
  void add_lookout(const keeper& self);

  void work(const keeper& self);
  void look_out(const keeper& self);

  std::mutex m_mutex;
  std::deque<command_ptr> m_ready;
  std::atomic<bool> m_has_ready{false};
  std::size_t m_workers = 0; ///< at least one while a command is ready
  std::uint64_t m_started = 0;
  bool m_one_spins = false;
  bool m_has_lookout = false;
};

} // namespace falx::detail
