// Chooses a stream for each command of a queue, and the events that it must wait for there. A state machine that knows
// no device.
//
//   A --> B --> D        stream 0:  A  B        D      B and D continue a chain, so they need no event for it.
//    \-> C --/           stream 1:     C               C waits for A, and D for C.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace falx::detail {

/// Where a command was placed.
struct stream_position {
  std::size_t stream = 0;
  std::uint64_t ticket = 0; ///< rises with each command of the queue, from 1

  bool operator==(const stream_position&) const = default;
};

struct placement {
  stream_position position;
  std::vector<std::size_t> waits; ///< the places in `after` of the commands whose events the stream must wait for
  bool continues_chain = false;   ///< whether it depends on the command before it in its stream
};

class placer {
public:
  /// A GPU takes work through eight hardware queues by default. More streams would share them.
  static constexpr std::size_t max_streams = 8;

  explicit placer(std::size_t stream_limit);

  /// Continues a chain if it can; or else takes an idle stream, a new one, or the one that was left alone longest.
  placement place(std::span<const stream_position> after);

  /// `stream` may be the first that is not open yet.
  placement place_on(std::size_t stream, std::span<const stream_position> after);

  /// All that was placed on `stream` is complete.
  void retire(std::size_t stream);

  /// The last command of each stream that is not known to be idle.
  std::vector<stream_position> busy_ends() const;

  /// Places all later commands on the first stream.
  void keep_to_first_stream() { m_limit = 1; }

  bool has_choice() const { return m_limit > 1; }
  std::size_t open_streams() const { return m_open; }

private:
  struct stream_state {
    /// For each stream, the last ticket there that the end of this one comes after. So its own entry is its end.
    std::array<std::uint64_t, max_streams> follows{};
    std::uint64_t retired = 0;
  };

  std::uint64_t end_of(std::size_t stream) const { return m_streams[stream].follows[stream]; }
  bool is_idle(std::size_t stream) const { return m_streams[stream].retired == end_of(stream); }
  std::size_t choose(std::span<const stream_position> after) const;

  std::array<stream_state, max_streams> m_streams{};
  std::size_t m_limit;
  std::size_t m_open = 1;
  std::uint64_t m_tickets = 0;
};

} // namespace falx::detail
