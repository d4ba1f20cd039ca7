#include <falx/runtime/queue.hpp>

#include "runtime/scheduler/executor.hpp"
#include "runtime/scheduler/graph.hpp"
#include "runtime/scheduler/trace.hpp"
#include "runtime/scheduler/validate.hpp"

#include <cassert>
#include <cstdio>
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

} // namespace

// The handler may refer to objects that are gone by now, so it is not called.
command_queue::~command_queue() {
  if (!errors.empty() && !options.handler) default_handler(sycl::exception_list(errors));
  for (const std::exception_ptr& error : errors) print(error);
}

std::shared_ptr<command_queue> make_queue(const device& target, queue_options options) {
  auto queue = std::make_shared<command_queue>();
  queue->target = &target;
  queue->is_timed = trace::is_on() || options.profiling;
  queue->number = ++queues_made;
  queue->line = target.operations->make_stream(queue->is_timed);
  queue->options = std::move(options);
  return queue;
}

command_ptr submit(command_queue& queue, action work, std::span<const command_ptr> after) {
  validate(work, *queue.target);
  if (queue.line) queue.line->admit(work);

  std::string traced = trace::is_on() ? trace::name_of(work) : "";
  auto added = std::make_shared<command>();
  added->queue = queue.shared_from_this();
  added->is_host_action = std::holds_alternative<host_action>(work);
  added->work = std::move(work);
  if (queue.is_timed) added->times.submitted = now_ns();
  if (graph::add(added, after)) executor::start_submitted(added);
  if (!traced.empty()) trace::add(added, std::move(traced));
  return added;
}

void wait(command_queue& queue) {
  const trace::waiting shown("wait for a queue");
  const command_ptr last = graph::backlog_of(queue).newest;
  while (last) {
    const command_ptr oldest = graph::backlog_of(queue).oldest;
    if (!oldest || oldest->number > last->number) break;
    // Another thread is at work: sleep through to the end, not from one command to the next.
    if (!executor::try_run(*oldest)) executor::await_settled(last->is_settled() ? *oldest : *last);
  }
  if (queue.line) executor::deferring_errors(queue, [&] { queue.line->wait(); });
}

bool is_idle(command_queue& queue) {
  if (graph::backlog_of(queue).oldest) return false;
  bool idle = true; // also after a fault
  if (queue.line) executor::deferring_errors(queue, [&] { idle = queue.line->is_idle(); });
  return idle;
}

void report_errors(command_queue& queue) {
  sycl::exception_list errors(graph::take_errors(queue));
  if (errors.size() == 0) return;
  if (!queue.options.handler) default_handler(errors);
  queue.options.handler(std::move(errors));
}

void report_last_errors(command_queue& queue) noexcept {
  try {
    report_errors(queue);
  } catch (...) {
    print(std::current_exception());
  }
}

native_handle native_stream(command_queue& queue) {
  assert(queue.line);
  return queue.line->native();
}

} // namespace falx::detail
