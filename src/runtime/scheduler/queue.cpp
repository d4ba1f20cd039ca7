#include <falx/runtime/queue.hpp>

#include "runtime/environment.hpp"
#include "runtime/scheduler/executor.hpp"
#include "runtime/scheduler/graph.hpp"
#include "runtime/scheduler/recorder.hpp"
#include "runtime/scheduler/thread_pool.hpp"
#include "runtime/scheduler/trace.hpp"
#include "runtime/scheduler/validate.hpp"

#include <cassert>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

namespace falx::detail {
namespace {

std::atomic<std::uint64_t> queues_made{0};

void print(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    std::fprintf(stderr, "falx: asynchronous error: %s\n", known.what());
  } catch (...) {
    std::fputs("falx: asynchronous error of an unknown type\n", stderr);
  }
}

[[noreturn]] void default_handler(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) print(error);
  std::fputs("falx: give the queue an async_handler to go on after such errors\n", stderr);
  std::terminate();
}

std::size_t stream_limit(const queue_options& options) {
  const auto wanted = number_setting("FALX_GPU_STREAMS", 1, placer::max_streams);
  return options.in_order || options.native_stream ? 1 : wanted.value_or(placer::max_streams);
}

/// Calls `step` with each stream. A device that faults fails all of them alike, which is worth one error.
template <std::invocable<stream&> Step> void for_each_stream(command_queue& queue, Step step) {
  if (!queue.streams) return;
  std::string reported;
  for (const std::shared_ptr<stream>& each : queue.streams->streams()) {
    try {
      step(*each);
    } catch (const sycl::exception& error) {
      if (std::exchange(reported, error.what()) != error.what()) graph::add_error(queue, std::current_exception());
    }
  }
}

} // namespace

// The handler may refer to objects that are gone by now, so it is not called.
command_queue::~command_queue() {
  if (generation != process_generation()) {
    // These belong to the parent's threads and drivers, and so do the errors.
    std::construct_at(&progress);
    static_cast<void>(streams.release());
    static_cast<void>(arena.release());
    return;
  }
  // No other thread is left. But where libfalx is not built for ThreadSanitizer, only a lock tells it so.
  const std::scoped_lock lock(mutex);
  if (!errors.empty() && !options.handler) default_handler(sycl::exception_list(errors));
  for (const std::exception_ptr& error : errors) print(error);
}

std::shared_ptr<command_queue> make_queue(const device& target, queue_options options) {
  auto queue = std::allocate_shared<command_queue>(counted_allocator<command_queue>());
  queue->target = &target;
  queue->is_timed = trace::is_on() || options.profiling;
  queue->number = ++queues_made;
  if (target.runs_host_code())
    queue->arena = std::make_unique<cpu_arena>();
  else
    queue->streams = std::make_unique<stream_set>(
        target, stream_options{queue->is_timed, options.priority, options.native_stream}, stream_limit(options));
  queue->options = std::move(options);
  return queue;
}

command_ptr submit(command_queue& queue, action work, std::span<const command_ptr> after) {
  graph::check_process(queue);
  for (const command_ptr& earlier : after)
    if (earlier && earlier->queue && earlier->current() != phase::complete) graph::check_process(*earlier->queue);
  admit(queue, work);
  if (const auto graph = recorder_for(queue, after)) return graph->record(queue, std::move(work), after);

  std::string traced = trace::is_on() ? trace::name_of(work) : std::string();
  auto added = std::allocate_shared<command>(counted_allocator<command>());
  added->queue = queue.shared_from_this();
  if (queue.is_timed) added->submitted_ns = now_ns();
  if (!executor::try_issue_at_once(*added, work, after)) {
    added->is_host_action = is_host_task(work) || (!queue.streams && std::holds_alternative<native_action>(work));
    if (const auto* barrier = std::get_if<barrier_action>(&work)) added->follows_all = barrier->follows_all;
    added->work = std::move(work);
    if (graph::add(added, after)) executor::start_submitted(added);
  }
  if (!traced.empty()) trace::add(added, std::move(traced));
  return added;
}

void wait(command_queue& queue) {
  graph::check_process(queue);
  if (queue.is_recording)
    fail(sycl::errc::invalid, "queue::wait: the queue is recording a command graph; call end_recording first");
  const trace::waiting shown("wait for a queue");
  const command_ptr last = graph::backlog_of(queue).newest;
  while (last) {
    const command_ptr oldest = graph::backlog_of(queue).oldest;
    if (!oldest || oldest->number > last->number) break;
    // Another thread is at work: sleep through to the end, not from one command to the next.
    if (!executor::try_run(*oldest)) executor::await_settled(last->is_settled() ? *oldest : *last);
  }
  for_each_stream(queue, [](stream& each) { each.wait(); });
}

bool is_idle(command_queue& queue) {
  graph::check_process(queue);
  if (graph::backlog_of(queue).oldest) return false;
  bool idle = true; // also after a fault
  for_each_stream(queue, [&](stream& each) { idle = idle && each.is_idle(); });
  return idle;
}

command_ptr last_command(command_queue& queue) {
  assert(queue.options.in_order);
  graph::check_process(queue);
  if (!queue.is_recording) {
    const std::scoped_lock lock(queue.mutex);
    if (queue.submitted == 0) return nullptr;
    if (command_ptr last = queue.external.lock(); last && queue.external_at == queue.submitted) return last;
  }
  return submit(queue, {}); // an empty command, so that other submissions need not keep track
}

void follow_external(command_queue& queue, const command_ptr& other) {
  assert(queue.options.in_order);
  const command_ptr follower = submit(queue, {}, {&other, 1});
  const std::scoped_lock lock(queue.mutex);
  queue.external = other;
  queue.external_at = follower->number;
}

void report_errors(command_queue& queue) {
  if (queue.generation != process_generation()) return; // they are the parent's
  sycl::exception_list errors(graph::take_errors(queue));
  if (errors.size() == 0) return;
  if (!queue.options.handler) default_handler(errors);
  queue.options.handler(std::move(errors));
}

void close_queue(command_queue& queue) noexcept {
  if (queue.generation != process_generation()) return;
  try {
    // Not wait(): a command that a live host accessor holds back would keep the process from ending.
    if (is_exiting() && graph::backlog_of(queue).oldest) drain_pools();
    if (is_exiting()) for_each_stream(queue, [](stream& each) { each.wait(); });
    report_errors(queue);
  } catch (...) {
    print(std::current_exception());
  }
}

native_handle native_stream(command_queue& queue) {
  assert(queue.streams);
  graph::check_process(queue);
  {
    const std::scoped_lock lock(queue.mutex);
    queue.streams->keep_to_first_stream();
  }
  return queue.streams->streams().front()->native();
}

} // namespace falx::detail
