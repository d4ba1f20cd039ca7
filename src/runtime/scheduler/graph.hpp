// The task graph as a state machine. It knows nothing of devices or threads.
//
//   blocked --> ready --> claimed --> complete            run by a thread of the host
//                                 \-> issued --> complete  given to a stream
//
// A command is "settled" once it is issued or complete, and ready once all that it follows is settled. So a chain of
// GPU commands goes to its stream at once, and whoever runs a command first awaits the points of those it follows.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/thread_sanitizer.hpp"

#include <falx/runtime/command.hpp>
#include <falx/runtime/queue.hpp>

#include <atomic>
#include <cstdint>
#include <exception>
#include <list>
#include <span>
#include <vector>

namespace falx::detail {

enum class phase { blocked, ready, claimed, issued, complete };

class command {
public:
  std::shared_ptr<command_queue> queue; ///< null for a gate

  bool is_host_action = false;

  // These belong to whoever has claimed the command, and may be read by all once it is settled.
  action work;
  std::vector<point_ptr> after; ///< where the commands that it follows end in their streams
  point_ptr point;              ///< where it ends in its stream, if it was issued
  command_times times;

  // Guarded by the graph's mutex.
  std::size_t blockers = 0;
  std::vector<command_ptr> followers;
  std::uint64_t number = 0; ///< in its queue
  std::list<command_ptr>::iterator place;
  bool has_sleeper = false;

  void enter(phase next) {
    happens_before(&m_phase);
    m_phase = next;
  }

  phase current() {
    const phase now = m_phase;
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
  std::shared_ptr<stream> line; ///< null on the CPU

  // Guarded by the graph's mutex.
  std::list<command_ptr> unsettled; ///< oldest first
  std::uint64_t submitted = 0;
  std::vector<std::exception_ptr> errors;
};

/// Waits for a command of a timed queue.
command_times times_of(command& subject);

namespace graph {

/// Enters `added` in its queue. True if it is ready.
bool add(const command_ptr& added, std::span<const command_ptr> after);

/// Settles a claimed command, and appends the commands that became ready to `ready`.
void settle(command& claimed, std::vector<command_ptr>& ready);

void sleep_until_settled(command& subject);

/// The ends of a queue's unsettled commands. Both are null if there are none.
struct backlog {
  command_ptr oldest;
  command_ptr newest;
};
backlog backlog_of(command_queue& queue);

void add_error(command_queue& queue, std::exception_ptr error);
std::vector<std::exception_ptr> take_errors(command_queue& queue);

} // namespace graph

} // namespace falx::detail
