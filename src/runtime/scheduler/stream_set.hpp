// The streams of one queue: it has the placer choose among them, and issues commands there.
#pragma once

#include "runtime/scheduler/placer.hpp"
#include "runtime/stream.hpp"

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <vector>

namespace falx::detail {

class stream_set;

/// What is left of a command once a stream has it.
struct issued_command {
  event_ptr event;
  const stream_set* set = nullptr; ///< only to tell whose `position` it is
  stream_position position;
};

/// All but streams() needs the queue's mutex.
class stream_set {
public:
  /// Opens the first stream, and the others as they are needed.
  stream_set(const device& target, const stream_options& options, std::size_t stream_limit);
  stream_set(const stream_set&) = delete;
  stream_set& operator=(const stream_set&) = delete;
  ~stream_set();

  issued_command issue(const action& work, std::span<const command_ptr> after);

  /// An empty command behind all that is on the stream of `earlier`; and behind all on the first stream, if the queue
  /// has kept to that since, as when a native command asks for the stream of its queue in place of its own.
  issued_command issue_behind(const issued_command& earlier);

  /// The latest barrier that was issued, or null.
  const event_ptr& barrier() const { return m_barrier.event; }

  /// Makes the first stream follow all the others, and issues to no other from now on.
  void keep_to_first_stream();

  std::span<const std::shared_ptr<stream>> streams() const { return std::span(m_streams).first(m_open); }

private:
  void add_dependency(const issued_command& earlier);
  void add_busy_streams();
  issued_command issue_placed(const action& work, const placement& chosen);

  const device* m_target;
  stream_options m_options;
  std::array<std::shared_ptr<stream>, placer::max_streams> m_streams;
  std::atomic<std::size_t> m_open{1}; ///< that many of m_streams are set for good, and may be read without the lock

  placer m_placer;
  issued_command m_barrier;

  // What the command that is being issued follows. They are members so that their memory is kept.
  std::vector<stream_position> m_own_positions;
  std::vector<const event_ptr*> m_own_events; ///< null for the end of a stream that no command stands for
  std::vector<event_ptr> m_waits;
};

} // namespace falx::detail
