#include <falx/runtime/command.hpp>

#include "runtime/scheduler/executor.hpp"
#include "runtime/scheduler/graph.hpp"
#include "runtime/scheduler/trace.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

void await_complete(command& subject) {
  executor::await_settled(subject);
  if (subject.current() == phase::complete) return;
  executor::deferring_errors(*subject.queue, [&] { subject.point->wait(); });
  subject.enter(phase::complete);
}

} // namespace

command_status status(command& subject) {
  if (subject.current() == phase::issued) {
    bool reached = true; // also after a fault
    executor::deferring_errors(*subject.queue, [&] { reached = subject.point->is_reached(); });
    if (reached) subject.enter(phase::complete);
  }
  const phase now = subject.current();
  if (now == phase::complete) return command_status::complete;
  return now >= phase::claimed ? command_status::running : command_status::submitted;
}

void wait(command& subject) {
  const trace::waiting shown("wait for a command");
  await_complete(subject);
}

void report_errors(command& subject) {
  if (subject.queue) report_errors(*subject.queue);
}

command_times profile(command& subject) {
  if (!subject.queue || !subject.queue->options.profiling)
    fail(sycl::errc::invalid,
         "get_profiling_info: the event's queue does no profiling. Make it with property::queue::enable_profiling.");
  return times_of(subject);
}

command_times times_of(command& subject) {
  await_complete(subject);
  command_times times = subject.times;
  if (subject.point) subject.point->read_times(times);
  // The device's clock is matched to the host's only roughly.
  const std::uint64_t early = std::max(times.submitted, times.started) - times.started;
  return {times.submitted, times.started + early, times.ended + early};
}

command_ptr make_user_event() {
  auto gate = std::make_shared<command>();
  gate->enter(phase::ready);
  return gate;
}

void complete_user_event(command& gate) {
  if (!gate.claim()) return;
  std::vector<command_ptr> ready;
  graph::settle(gate, ready);
  executor::start(std::move(ready));
}

} // namespace falx::detail
