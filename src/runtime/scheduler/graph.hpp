// The task graph as a state machine. It starts nothing itself.
//
//   blocked --> ready --> claimed --> complete            run by a thread of the host
//                                 \-> issued --> complete  given to a stream
//   recorded                                               a node of a command graph; it never runs as it is
//
// A command is "settled" once it is issued or complete, and ready once all that it follows is settled. So a chain of
// GPU commands goes to its stream at once, and whoever runs a command first waits for the events of those it follows.
//
// Each queue has its own mutex, which also guards the followers of its commands. No thread holds two at a time.
#pragma once

#include "runtime/process.hpp"
#include "runtime/scheduler/cpu_arena.hpp"
#include "runtime/scheduler/stream_set.hpp"
#include "runtime/thread_sanitizer.hpp"

#include <falx/runtime/command.hpp>
#include <falx/runtime/queue.hpp>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <list>
#include <mutex>
#include <span>
#include <vector>

namespace falx::detail {

class recorder;

enum class phase { recorded, blocked, ready, claimed, issued, complete };

class command {
public:
  // Set before anyone else sees the command.
  std::shared_ptr<command_queue> queue; ///< null for a user event, and for a recorded command
  bool is_host_action = false;
  bool follows_all = false; ///< it is a barrier that follows all earlier commands of its queue
  std::uint64_t submitted_ns = 0;
  std::weak_ptr<recorder> recorded_in;
  std::uint64_t number = 0; ///< its place in its queue, or in its recording

  // These belong to whoever has claimed the command.
  action work;
  std::vector<command_ptr> after; ///< what it follows, less those that were complete already

  // These may be read by all once it is settled.
  issued_command issued;
  event_ptr first_event; ///< of a native action, which lies between two empty ones
  std::uint64_t ended_ns = 0;

  std::atomic<std::uint64_t> started_ns{0}; ///< on the host, in a timed queue

  /// The unsettled commands that it follows, and one more while it is being added.
  std::atomic<std::size_t> blockers{1};

  // Guarded by the queue's mutex.
  std::vector<command_ptr> followers;
  std::list<command_ptr>::iterator place;
  bool has_sleeper = false;
  command_ptr first_command; ///< from count_time_from()

  void enter(phase next) {
    happens_before(&m_phase);
    m_phase.store(next, std::memory_order_release);
  }

  phase current() {
    const phase now = m_phase.load(std::memory_order_acquire);
    happens_after(&m_phase);
    return now;
  }

  bool is_settled() { return current() >= phase::issued; }

  /// True for one caller only, once the command is ready.
  bool claim() {
    phase expected = phase::ready;
    const bool won = m_phase.compare_exchange_strong(expected, phase::claimed);
    if (won) happens_after(&m_phase);
    return won;
  }

private:
  std::atomic<phase> m_phase{phase::blocked};
};

class command_queue : public std::enable_shared_from_this<command_queue> {
public:
  ~command_queue();

  const device* target = nullptr;
  queue_options options;
  bool is_timed = false; ///< for profiling, or for a trace
  std::uint64_t number = 0;
  std::atomic<unsigned> generation{process_generation()};

  // One of the two is set.
  std::unique_ptr<stream_set> streams; ///< guarded by the mutex, but for its streams()
  std::unique_ptr<cpu_arena> arena;

  std::atomic<bool> is_recording{false};

  std::mutex mutex;
  // Guarded by it.
  std::condition_variable progress; ///< a command with a sleeper has started or settled
  std::list<command_ptr> unsettled; ///< oldest first
  command* barrier = nullptr;       ///< the latest, while it is unsettled
  std::uint64_t submitted = 0;
  std::weak_ptr<command> external; ///< from follow_external(), which submitted command number `external_at`
  std::uint64_t external_at = 0;
  std::vector<std::exception_ptr> errors;
  std::weak_ptr<recorder> recording;
  const recorder* recording_address = nullptr; ///< for a recorder that is being destroyed to know itself by
};

/// Of a command of a timed queue. Waits until that time has come.
std::uint64_t time_of(command& subject, command_time which);

namespace graph {

/// Enters `added` in its queue. True if it is ready.
bool add(const command_ptr& added, std::span<const command_ptr> after);

/// Notes the time at which a thread of the host starts a claimed command.
void note_start(command& claimed);

/// Settles a claimed command, and appends the commands that became ready to `ready`.
void settle(command& claimed, std::vector<command_ptr>& ready);

void sleep_until_settled(command& subject);

/// Also returns once it is settled.
void sleep_until_started(command& subject);

/// The ends of a queue's unsettled commands. Both are null if there are none.
struct backlog {
  command_ptr oldest;
  command_ptr newest;
};
backlog backlog_of(command_queue& queue);

void add_error(command_queue& queue, std::exception_ptr error);
std::vector<std::exception_ptr> take_errors(command_queue& queue);

/// Takes over a queue that a parent process made. Throws errc::runtime if its work cannot go on in this one.
void inherit(command_queue& queue);

/// Must come before any other use of `queue`.
inline void check_process(command_queue& queue) {
  if (queue.generation.load(std::memory_order_acquire) != process_generation()) [[unlikely]]
    inherit(queue);
}

} // namespace graph

} // namespace falx::detail
