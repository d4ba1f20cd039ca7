// An OpenCL queue that is in order, and the events of its commands.
#pragma once

#include "backends/opencl/launch.hpp"

#include <falx/runtime/failure.hpp>

namespace falx::detail::opencl {

class command_event;

class cl_stream final : public stream, public std::enable_shared_from_this<cl_stream> {
public:
  cl_stream(const cl_device& where, const stream_options& options);
  cl_stream(const cl_stream&) = delete;
  cl_stream& operator=(const cl_stream&) = delete;
  ~cl_stream() override;

  void admit(const action& work) override;
  event_ptr issue(const action& work, std::span<const event_ptr> after, bool continues_chain) override;
  void close() override { m_is_closed = true; }
  bool is_known_idle() const override { return m_reached >= m_issued; }
  bool is_idle() override;
  void wait() override;
  native_handle native() override;

  /// Waits, and leaves errors for others to find.
  void drain();

  /// Whether it is closed, and the device has done with its memory.
  bool is_finished();

private:
  friend command_event;

  struct block {
    void* memory = nullptr;
    std::size_t bytes = 0;
  };

  /// Notes that the stream has passed `ticket`, and throws the error of a kernel, if there is one.
  void learn(std::uint64_t ticket);

  // These need the lock.
  void append(const kernel_launch& launch, command_writer& out);
  std::byte* reserve(block& room, sycl::usm::alloc kind, std::size_t bytes, command_writer& out);

  const cl_device& m_where;
  owned<cl_command_queue> m_queue;
  std::optional<std::uint64_t> m_clock_offset; ///< in a timed stream

  std::atomic<std::uint64_t> m_issued{0};
  std::atomic<std::uint64_t> m_reached{0};
  std::atomic<bool> m_is_shared; ///< through its native handle it may get work that has no ticket
  std::atomic<bool> m_is_closed{false};

  std::mutex m_mutex; ///< held while the stream grows
  owned<cl_event> m_last;
  block m_uninitialized;
  block m_zeroed;
  block m_claim;  ///< failure_channel::claimed
  block m_report; ///< failure_channel::report
};

class command_event final : public stream_event {
public:
  /// An event of the program's.
  explicit command_event(owned<cl_event> adopted) : m_first(std::move(adopted)) {}
  command_event(std::shared_ptr<cl_stream> owner, std::uint64_t ticket, command_writer& written)
      : m_owner(std::move(owner)), m_ticket(ticket), m_first(std::move(written.first)),
        m_last(std::move(written.last)) {}

  cl_event handle() const { return (m_last ? m_last : m_first).get(); }

  bool is_known_reached() const override { return m_is_reached || (m_owner && m_ticket <= m_owner->m_reached); }
  bool is_reached() override;
  void wait() override;
  std::uint64_t start_time() override { return time_of(m_first.get(), CL_PROFILING_COMMAND_START); }
  std::uint64_t end_time() override { return time_of(handle(), CL_PROFILING_COMMAND_END); }
  native_handle native() override { return reinterpret_cast<native_handle>(handle()); }

private:
  std::uint64_t time_of(cl_event event, cl_profiling_info which);

  std::shared_ptr<cl_stream> m_owner;
  std::uint64_t m_ticket = 0;
  owned<cl_event> m_first;
  owned<cl_event> m_last;
  std::atomic<bool> m_is_reached{false};
};

} // namespace falx::detail::opencl
