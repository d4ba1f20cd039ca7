#include "backends/cuda/stream.hpp"

#include "backends/cuda/graph.hpp"
#include "backends/cuda/launch.hpp"
#include "backends/cuda/transfer.hpp"

#include <bit>
#include <cassert>
#include <utility>
#include <vector>

namespace falx::detail::cuda {
namespace {

/// This many commands after a question, those of a chain begin to share events.
constexpr std::uint64_t exact_commands = 64;

/// So waiting for one of them may take until this many have run.
constexpr std::uint64_t sharing_commands = 32;

std::atomic<std::uint64_t> streams_made{0};

unique_stream create_stream(queue_priority priority) {
  int lowest = 0;
  int highest = 0;
  check(driver.priority_range(&lowest, &highest), "making a stream");
  // The driver's default is the lowest on today's GPUs, so `low` is no lower than that.
  return cuda::create_stream(priority == queue_priority::normal ? 0
                             : priority == queue_priority::high ? highest
                                                                : lowest);
}

} // namespace

gpu_stream::gpu_stream(const gpu& where, const stream_options& options)
    : m_where(where), m_number(++streams_made), m_is_timed(options.timed),
      m_owned(options.native ? nullptr : create_stream(options.priority)),
      m_handle(options.native ? std::bit_cast<stream_handle>(*options.native) : m_owned.get()),
      m_is_shared(options.native.has_value()) {
  if (m_is_timed) where.clock().origin(); // so that the first command does not pay for it
}

// The members call the driver as they end.
gpu_stream::~gpu_stream() { m_where.activate(); }

void gpu_stream::admit(const action& work) {
  for (const auto* step = std::get_if<kernel_launch>(&work); step != nullptr; step = step->follow_up.get())
    admit_kernel(m_where, *step);
}

event_ptr gpu_stream::issue(const action& work, std::span<const event_ptr> after, bool continues_chain) {
  // Before the lock, since these take the locks of their own streams.
  std::vector<std::pair<gpu_event*, event_handle>> earlier;
  for (const event_ptr& each : after) {
    auto* const own = dynamic_cast<gpu_event*>(each.get());
    if (own == nullptr)
      each->wait(); // only the host can wait for another back end
    else if (event_handle event = own->follower == m_number ? nullptr : own->pending())
      earlier.emplace_back(own, event);
  }

  const std::scoped_lock lock(m_mutex);
  m_where.activate();
  choose_event(continues_chain);
  // The ticket comes last, so that a thread which reads it and then waits for the stream has waited for the work.
  // It comes even if part of the work is refused, since the rest is in the stream.
  const auto count = [this](command_event* event) {
    m_issued.store(m_issued + 1, std::memory_order_release);
    event->m_ticket.store(m_issued, std::memory_order_release);
  };
  const std::unique_ptr<command_event, decltype(count)> at_end(m_last.get(), count);
  for (const auto& [own, event] : earlier) {
    check(driver.stream_follow(m_handle, event, 0), "ordering two streams");
    own->follower = m_number;
  }
  if (m_is_timed) {
    m_last->m_origin = m_where.clock().origin();
    m_last->m_start = record_event(m_handle, true);
  }
  append(work);
  if (m_is_timed) m_last->m_end = record_event(m_handle, true);
  return m_last;
}

// Leaves the event of the next command in m_last.
void gpu_stream::choose_event(bool continues_chain) {
  if (m_last && !m_last->m_end) {
    if (m_last.use_count() == 1) return;
    if (!m_last->is_known_reached()) {
      if (continues_chain && !m_is_timed && m_issued - m_last_asked > exact_commands &&
          m_issued % sharing_commands != 0)
        return;
      m_last->m_end = record_event(m_handle, false);
    }
  }
  m_last = std::make_shared<command_event>(shared_from_this());
}

void gpu_stream::close() {
  const std::scoped_lock lock(m_mutex);
  m_last.reset();
}

bool gpu_stream::is_idle() { return ask(driver.stream_query, m_handle, m_issued); }

void gpu_stream::wait() {
  if (const std::uint64_t last = m_issued; last > m_reached || m_is_shared) ask(driver.stream_wait, m_handle, last);
}

native_handle gpu_stream::native() {
  m_is_shared = true;
  m_where.activate();
  return std::bit_cast<native_handle>(m_handle);
}

bool gpu_stream::learn(result answer, std::uint64_t ticket) {
  m_last_asked = m_issued.load();
  if (answer == result::not_ready) return false;
  if (answer != result::success) ticket = m_issued; // nothing more will run
  std::uint64_t known = m_reached;
  while (known < ticket && !m_reached.compare_exchange_weak(known, ticket)) {
  }
  if (answer != result::success && !m_has_failed.exchange(true)) fail_in_driver(answer, "waiting for the GPU");
  if (m_may_have_report) {
    const std::scoped_lock lock(m_mutex);
    m_failures.deliver();
  }
  return true;
}

void gpu_stream::append(const action& work) {
  assert(!std::holds_alternative<host_action>(work) && !std::holds_alternative<native_action>(work));
  if (const auto* launch = std::get_if<kernel_launch>(&work)) {
    append(*launch);
  } else if (const auto* copy = std::get_if<copy_action>(&work)) {
    if (!m_where.staging().try_copy(*copy, m_handle)) enqueue(*copy, m_handle);
  } else if (const auto* fill = std::get_if<fill_action>(&work)) {
    enqueue(*fill, m_handle);
  } else if (const auto* prefetch = std::get_if<prefetch_action>(&work)) {
    enqueue(m_where, *prefetch, m_handle);
  } else if (const auto* graph = std::get_if<graph_action>(&work)) {
    enqueue(*graph->graph, m_handle);
  }
}

void gpu_stream::append(const kernel_launch& launch) {
  const scratch_memory scratch{m_uninitialized.reserve(launch.scratch.uninitialized),
                               m_zeroed.reserve(launch.scratch.zeroed)};
  m_where.small_shared().place_for(launch, m_where.handle(), m_handle);
  bool can_fail = false;
  for (const kernel_launch* step = &launch; step != nullptr; step = step->follow_up.get()) {
    const loaded_kernel& kernel = find_kernel(m_where, *step);
    const failure_channel channel = kernel.can_fail ? m_failures.channel_for(step->signature) : failure_channel{};
    enqueue(kernel, *step, {{}, scratch, channel}, m_handle, !m_is_shared);
    can_fail = can_fail || kernel.can_fail;
  }
  if (can_fail) m_may_have_report = true;
  // A kernel that fails does not clean up.
  if (can_fail && launch.scratch.zeroed > 0)
    check(driver.set_8(scratch.zeroed, 0, launch.scratch.zeroed, m_handle), "clearing a kernel's scratch memory");
}

} // namespace falx::detail::cuda
