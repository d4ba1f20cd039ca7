// A CUDA stream, and the events of its commands.
//
// Recording an event costs a good part of a launch, so a command gets one only when it needs it:
//  - While it is the last of its stream, the stream stands for it.
//  - If no one holds it when the next is issued, no one will ask about it.
//  - In a long chain that no one has asked about for a while, several commands share the event of the last of them.
#pragma once

#include "backends/cuda/clock.hpp"
#include "backends/cuda/failure_mailbox.hpp"
#include "backends/cuda/gpu.hpp"
#include "backends/cuda/handles.hpp"
#include "backends/cuda/stream_memory.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

namespace falx::detail::cuda {

class command_event;

class gpu_stream final : public stream, public std::enable_shared_from_this<gpu_stream> {
public:
  /// Needs the GPU's context.
  gpu_stream(const gpu& where, const stream_options& options);
  gpu_stream(const gpu_stream&) = delete;
  gpu_stream& operator=(const gpu_stream&) = delete;
  ~gpu_stream() override;

  void admit(const action& work) override;
  event_ptr issue(const action& work, std::span<const event_ptr> after, bool continues_chain) override;
  void close() override;
  bool is_known_idle() const override { return m_reached >= m_issued; }
  bool is_idle() override;
  void wait() override;
  native_handle native() override;

private:
  friend command_event;

  /// Waits or polls with `call`, whose success shows that the stream has passed `ticket`.
  template <class Handle> bool ask(result (*call)(Handle), Handle handle, std::uint64_t ticket) {
    m_where.activate();
    return learn(call(handle), ticket);
  }
  bool learn(result answer, std::uint64_t ticket);

  // These need the lock.
  void choose_event(bool continues_chain);
  void append(const action& work);
  void append(const kernel_launch& launch);

  const gpu& m_where;
  std::uint64_t m_number; ///< unlike an address, never used again
  bool m_is_timed;
  unique_stream m_owned; ///< null if the stream is the program's
  stream_handle m_handle;

  std::atomic<std::uint64_t> m_issued{0};
  std::atomic<std::uint64_t> m_reached{0};
  std::atomic<std::uint64_t> m_last_asked{0}; ///< m_issued when someone last wanted an event, or waited
  std::atomic<bool> m_is_shared;              ///< through its native handle it may get work that has no ticket
  std::atomic<bool> m_has_failed{false};
  std::atomic<bool> m_may_have_report{false};

  std::mutex m_mutex;                    ///< held while the stream grows
  std::shared_ptr<command_event> m_last; ///< it holds the stream in turn, until close()
  stream_memory m_uninitialized{m_where, m_handle};
  stream_memory m_zeroed{m_where, m_handle};
  failure_mailbox m_failures{m_where, m_handle};
};

/// What a CUDA stream can wait for by itself.
class gpu_event : public stream_event {
public:
  /// Null if it is known to be reached.
  virtual event_handle pending() = 0;

  /// The number of the last stream that was told to wait for it. Every kernel that reads a buffer follows the copy
  /// that brought it, and telling the driver so each time costs 0.16 microseconds.
  std::atomic<std::uint64_t> follower{0};
};

class command_event final : public gpu_event {
public:
  explicit command_event(std::shared_ptr<gpu_stream> owner) : m_owner(std::move(owner)) {}

  bool is_known_reached() const override { return m_ticket <= m_owner->m_reached; }
  bool is_reached() override;
  void wait() override;
  std::uint64_t start_time() override;
  std::uint64_t end_time() override;
  native_handle native() override;
  event_handle pending() override;

private:
  friend gpu_stream;

  event_handle recorded();

  std::shared_ptr<gpu_stream> m_owner;
  std::atomic<std::uint64_t> m_ticket{0}; ///< of the last command that shares it
  unique_event m_end;                     ///< set once, under the stream's lock

  // In a timed stream.
  std::shared_ptr<const clock_origin> m_origin;
  unique_event m_start;
};

/// For an event that the program has recorded, and keeps.
event_ptr adopt_event(const gpu& where, event_handle event);

} // namespace falx::detail::cuda
