// A CUDA stream. Recording an event costs a good part of a launch, so a point gets one only when it needs it: while
// it is the last of its stream the stream stands for it, and a point that no one holds by then is never asked about.
#include "backends/cuda/stream.hpp"

#include "backends/cuda/failure_mailbox.hpp"
#include "backends/cuda/launch.hpp"
#include "backends/cuda/transfer.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>

namespace falx::detail::cuda {
namespace {

constexpr const char* waiting = "waiting for the GPU";
constexpr const char* clearing = "clearing a kernel's scratch memory";

struct event_deleter {
  void operator()(event_handle event) const { driver.event_destroy(event); }
};
using event_ptr = std::unique_ptr<event_tag, event_deleter>;

/// Scratch memory for the launches of one stream. They run one after another, so they can all use the same.
class scratch_block {
public:
  std::byte* reserve(std::size_t bytes, stream_handle stream) {
    if (bytes <= m_bytes) return static_cast<std::byte*>(m_memory);
    release(stream);
    const std::size_t rounded = std::bit_ceil(std::max<std::size_t>(bytes, 65536));
    void* memory = nullptr;
    check(driver.allocate_in_stream(&memory, rounded, stream), "allocating a kernel's scratch memory");
    m_memory = memory;
    m_bytes = rounded;
    check(driver.set_8(m_memory, 0, m_bytes, stream), clearing);
    return static_cast<std::byte*>(m_memory);
  }

  void release(stream_handle stream) {
    if (m_memory != nullptr) driver.free_in_stream(m_memory, stream);
    m_memory = nullptr;
    m_bytes = 0;
  }

private:
  void* m_memory = nullptr;
  std::size_t m_bytes = 0;
};

class gpu_stream final : public stream, public std::enable_shared_from_this<gpu_stream> {
public:
  gpu_stream(const gpu& where, bool profiling) : m_where(where) {
    where.activate();
    check(driver.stream_create(&m_handle, stream_non_blocking), "making a queue");
    if (!profiling) return;
    m_origin = record(true);
    check(driver.event_wait(m_origin.get()), waiting);
    m_origin_ns = now_ns();
  }

  gpu_stream(const gpu_stream&) = delete;
  gpu_stream& operator=(const gpu_stream&) = delete;

  ~gpu_stream() override {
    m_where.activate();
    m_uninitialized.release(m_handle);
    m_zeroed.release(m_handle);
    m_failures.release(m_handle);
    driver.stream_destroy(m_handle);
  }

  void admit(const action& work) override {
    for (const auto* step = std::get_if<kernel_launch>(&work); step != nullptr; step = step->follow_up.get())
      find_kernel(m_where, *step);
  }

  point_ptr issue(const action& work, std::span<const point_ptr> after) override {
    std::vector<event_handle> earlier;
    // Only GPUs have streams. NOLINTNEXTLINE(*-static-cast-downcast)
    for (const point_ptr& each : after) earlier.push_back(static_cast<point&>(*each).event());

    auto end = std::make_shared<point>(shared_from_this());
    const std::scoped_lock lock(m_mutex);
    m_where.activate();
    if (const auto previous = m_last.lock(); previous && previous->ticket > m_reached) mark(*previous);
    for (event_handle event : earlier)
      if (event != nullptr) check(driver.stream_follow(m_handle, event, 0), "ordering two queues");
    if (m_origin) end->start = record(true);
    std::visit([this](const auto& each) { append(each); }, work);
    if (m_origin) end->end = record(true);
    end->ticket = ++m_issued;
    m_last = end;
    return end;
  }

  bool is_idle() override { return ask(driver.stream_query, m_handle, m_issued); }

  void wait() override {
    // Through its native handle the stream may have been given work that has no ticket.
    if (const std::uint64_t last = m_issued; last > m_reached || m_is_shared) ask(driver.stream_wait, m_handle, last);
  }

  native_handle native() override {
    m_is_shared = true;
    m_where.activate();
    return reinterpret_cast<native_handle>(m_handle);
  }

private:
  struct point final : stream_point {
    explicit point(std::shared_ptr<gpu_stream> in) : owner(std::move(in)) {}

    bool is_reached() override {
      event_handle own = event();
      return own == nullptr || owner->ask(driver.event_query, own, ticket);
    }

    void wait() override {
      if (ticket <= owner->m_reached) return;
      std::unique_lock lock(owner->m_mutex);
      event_handle own = end.get();
      lock.unlock();
      if (own != nullptr)
        owner->ask(driver.event_wait, own, ticket);
      else
        owner->ask(driver.stream_wait, owner->m_handle, ticket);
    }

    void read_times(command_times& times) override {
      owner->m_where.activate();
      times.started = owner->m_origin_ns + nanoseconds(owner->m_origin, start);
      times.ended = times.started + nanoseconds(start, end);
    }

    /// An event at this point, or null if it is known to be reached.
    event_handle event() {
      const std::scoped_lock lock(owner->m_mutex);
      if (ticket <= owner->m_reached) return nullptr;
      owner->m_where.activate();
      owner->mark(*this);
      return end.get();
    }

    std::shared_ptr<gpu_stream> owner;
    std::uint64_t ticket = 0;
    event_ptr start;
    event_ptr end;
  };

  static std::uint64_t nanoseconds(const event_ptr& from, const event_ptr& to) {
    float milliseconds = 0;
    check(driver.event_elapsed(&milliseconds, from.get(), to.get()), "reading a command's times");
    return static_cast<std::uint64_t>(double{milliseconds} * 1e6);
  }

  event_ptr record(bool timed) const {
    event_handle made = nullptr;
    check(driver.event_create(&made, timed ? 0 : event_without_timing), "making an event");
    event_ptr event(made);
    check(driver.event_record(made, m_handle), "recording an event");
    return event;
  }

  void mark(point& last) const {
    if (!last.end) last.end = record(false);
  }

  /// Waits or polls with `call`, whose success shows that the stream has passed `ticket`.
  template <class Handle> bool ask(result (*call)(Handle), Handle handle, std::uint64_t ticket) {
    m_where.activate();
    const result code = call(handle);
    if (code == result::not_ready) return false;
    if (code != result::success) ticket = m_issued;
    std::uint64_t known = m_reached;
    while (known < ticket && !m_reached.compare_exchange_weak(known, ticket)) {
    }
    if (code != result::success && !m_has_failed.exchange(true)) fail_in_driver(code, waiting);
    if (m_may_have_report) {
      const std::scoped_lock lock(m_mutex);
      m_failures.deliver(m_handle);
    }
    return true;
  }

  void append(const kernel_launch& launch) {
    const scratch_memory scratch{m_uninitialized.reserve(launch.scratch.uninitialized, m_handle),
                                 m_zeroed.reserve(launch.scratch.zeroed, m_handle)};
    m_where.small_shared().place_for(launch, m_where.handle(), m_handle);
    bool can_fail = false;
    for (const kernel_launch* step = &launch; step != nullptr; step = step->follow_up.get()) {
      const loaded_kernel& kernel = find_kernel(m_where, *step);
      const failure_channel channel =
          kernel.can_fail ? m_failures.channel_for(step->signature, m_handle) : failure_channel{};
      enqueue(kernel.function, *step, {{}, scratch, channel}, m_handle);
      can_fail = can_fail || kernel.can_fail;
    }
    if (can_fail) m_may_have_report = true;
    // A kernel that fails does not clean up.
    if (can_fail && launch.scratch.zeroed > 0)
      check(driver.set_8(scratch.zeroed, 0, launch.scratch.zeroed, m_handle), clearing);
  }
  void append(const copy_action& copy) { enqueue(copy, m_handle); }
  void append(const fill_action& fill) { enqueue(fill, m_handle); }
  void append(const prefetch_action& prefetch) { enqueue(m_where, prefetch, m_handle); }
  void append(const host_action&) {}
  void append(std::monostate) {}

  const gpu& m_where;
  stream_handle m_handle = nullptr;
  event_ptr m_origin; ///< with profiling: the device's side of m_origin_ns
  std::uint64_t m_origin_ns = 0;

  std::atomic<std::uint64_t> m_issued{0};
  std::atomic<std::uint64_t> m_reached{0};
  std::atomic<bool> m_is_shared{false};
  std::atomic<bool> m_has_failed{false};
  std::atomic<bool> m_may_have_report{false};

  std::mutex m_mutex; ///< held while the stream grows
  std::weak_ptr<point> m_last;
  scratch_block m_uninitialized;
  scratch_block m_zeroed;
  failure_mailbox m_failures;
};

} // namespace

std::shared_ptr<stream> make_stream(const gpu& where, bool profiling) {
  return std::make_shared<gpu_stream>(where, profiling);
}

} // namespace falx::detail::cuda
