#include <falx/runtime/command.hpp>

#include "runtime/backend.hpp"
#include "runtime/scheduler/executor.hpp"
#include "runtime/scheduler/graph.hpp"
#include "runtime/scheduler/trace.hpp"

#include <algorithm>
#include <cassert>

namespace falx::detail {
namespace {

/// Throws if `subject` will never be complete in this process.
void expect_to_run(const char* call, command& subject) {
  if (subject.current() == phase::recorded)
    fail(sycl::errc::invalid,
         "%s: the command was recorded into a command graph, and does not run by itself; use the event of the "
         "graph's execution",
         call);
  if (subject.queue && subject.current() != phase::complete) graph::check_process(*subject.queue);
}

void await_complete(command& subject) {
  executor::await_settled(subject);
  if (subject.current() == phase::complete) return;
  executor::deferring_errors(*subject.queue, [&] { subject.issued.event->wait(); });
  subject.enter(phase::complete);
}

} // namespace

bool is_known_complete(command& subject) {
  const phase now = subject.current();
  return now == phase::complete || (now == phase::issued && subject.issued.event->is_known_reached());
}

bool is_recorded(command& subject) { return subject.current() == phase::recorded; }

command_status status(command& subject) {
  expect_to_run("event::get_info", subject);
  if (subject.current() == phase::issued) {
    bool reached = true; // also after a fault
    executor::deferring_errors(*subject.queue, [&] { reached = subject.issued.event->is_reached(); });
    if (reached) subject.enter(phase::complete);
  }
  const phase now = subject.current();
  if (now == phase::complete) return command_status::complete;
  return now >= phase::claimed ? command_status::running : command_status::submitted;
}

void wait(command& subject) {
  expect_to_run("wait", subject);
  const trace::waiting shown("wait for a command");
  await_complete(subject);
}

void report_errors(command& subject) {
  if (subject.queue) report_errors(*subject.queue);
}

std::uint64_t profile(command& subject, command_time which) {
  expect_to_run("get_profiling_info", subject);
  if (!subject.queue || !subject.queue->options.profiling)
    fail(sycl::errc::invalid,
         "get_profiling_info: the event's queue does no profiling. Make it with property::queue::enable_profiling.");
  return time_of(subject, which);
}

std::uint64_t time_of(command& subject, command_time which) {
  assert(subject.queue->is_timed);
  std::unique_lock lock(subject.queue->mutex);
  const command_ptr first = subject.first_command;
  lock.unlock();
  if (first && which != command_time::ended) return time_of(*first, which);
  if (which == command_time::submitted) return subject.submitted_ns;
  if (which == command_time::started)
    graph::sleep_until_started(subject);
  else
    await_complete(subject);
  if (subject.started_ns != 0) return which == command_time::started ? subject.started_ns.load() : subject.ended_ns;
  if (!subject.issued.event) return subject.submitted_ns; // it could not be issued

  const std::uint64_t started = (subject.first_event ? subject.first_event : subject.issued.event)->start_time();
  // The device's clock is matched to the host's only roughly, so the start may seem to come before the submission.
  const std::uint64_t early = std::max(subject.submitted_ns, started) - started;
  return (which == command_time::started ? started : subject.issued.event->end_time()) + early;
}

void count_time_from(command& last, command_ptr first) {
  assert(first->queue == last.queue);
  if (!last.queue->is_timed) return;
  const std::scoped_lock lock(last.queue->mutex);
  last.first_command = std::move(first);
}

command_ptr make_user_event() {
  auto made = std::make_shared<command>();
  made->enter(phase::ready);
  return made;
}

void complete_user_event(command& user_event) {
  assert(!user_event.queue);
  if (!user_event.claim()) return;
  std::vector<command_ptr> ready;
  graph::settle(user_event, ready);
  executor::start(std::move(ready));
}

native_handle native_event(command& subject) {
  expect_to_run("get_native", subject);
  executor::await_settled(subject);
  if (!subject.issued.event)
    fail(sycl::errc::invalid,
         "get_native: a host task has no native event; ask for that of a barrier which follows it");
  return subject.issued.event->native();
}

command_ptr adopt_event(const device& where, native_handle event, sycl::async_handler on_error) {
  auto made = std::make_shared<command>();
  made->queue = make_queue(cpu_device(), {.handler = std::move(on_error)}); // only to take its errors
  made->issued.event = where.operations->adopt_event(event);
  assert(made->issued.event);
  made->enter(phase::issued);
  return made;
}

} // namespace falx::detail
