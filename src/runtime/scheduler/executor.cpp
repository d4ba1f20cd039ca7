#include "runtime/scheduler/executor.hpp"

#include "runtime/backend.hpp"
#include "runtime/scheduler/spin.hpp"
#include "runtime/scheduler/thread_pool.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace falx::detail::executor {
namespace {

bool goes_to_stream(const command& subject) { return subject.queue->streams && !subject.is_host_action; }
bool is_cpu_work(const command& subject) { return subject.queue && subject.queue->arena && !subject.is_host_action; }

void claim_alone(command& subject) {
  [[maybe_unused]] const bool won = subject.claim();
  assert(won && "only work for the CPU is open to several threads");
}

/// What a command for a host thread follows is settled, but may still be in a stream.
void await_streams(command& claimed) {
  command_queue& queue = *claimed.queue;
  for (const command_ptr& earlier : std::exchange(claimed.after, {}))
    if (const event_ptr& event = earlier->issued.event) deferring_errors(queue, [&] { event->wait(); });
  if (!queue.streams) return;
  deferring_errors(queue, [&] {
    if (queue.options.in_order) return queue.streams->streams().front()->wait();
    std::unique_lock lock(queue.mutex);
    const event_ptr barrier = queue.streams->barrier();
    lock.unlock();
    if (barrier) barrier->wait();
  });
}

void run_host_action(const action& work, command_queue& queue) {
  const auto* native = std::get_if<native_action>(&work);
  if (native == nullptr) return std::get<host_action>(work).run();
  if (!queue.streams) return native->enqueue(0);
  stream& first = *queue.streams->streams().front();
  native->enqueue(first.native());
  first.wait();
}

/// Runs a claimed command on this thread, and appends the commands that became ready.
void run_here(command& claimed, std::vector<command_ptr>& ready) {
  command_queue& queue = *claimed.queue;
  await_streams(claimed);
  if (queue.is_timed) graph::note_start(claimed);
  deferring_errors(queue, [&] {
    if (claimed.is_host_action)
      run_host_action(claimed.work, queue);
    else
      queue.target->operations->run(claimed.work);
  });
  if (queue.is_timed) claimed.ended_ns = now_ns();
  if (!claimed.is_host_action) claimed.work = {};
  graph::settle(claimed, ready);
}

void run_host_command(command& subject) {
  claim_alone(subject);
  std::vector<command_ptr> ready;
  run_here(subject, ready);
  start(std::move(ready));
  // Last, because the closure may hold a buffer whose destructor waits for this command or its followers.
  subject.work = {};
}

void post(command_ptr ready) {
  if (ready->is_host_action) return host_task_pool().post([ready = std::move(ready)] { run_host_command(*ready); });
  cpu_arena& arena = *ready->queue->arena;
  arena.post(std::move(ready));
}

issued_command issue_now(command& subject, const action& work) {
  const std::scoped_lock lock(subject.queue->mutex);
  return subject.queue->streams->issue(work, subject.after);
}

/// The program's function runs under no lock, between two empty commands of one stream.
void issue_native(command& subject, const native_action& work) {
  stream_set& streams = *subject.queue->streams;
  subject.issued = issue_now(subject, {});
  if (subject.queue->is_timed) subject.first_event = subject.issued.event;
  deferring_errors(*subject.queue, [&] { work.enqueue(streams.streams()[subject.issued.position.stream]->native()); });
  const std::scoped_lock lock(subject.queue->mutex);
  subject.issued = streams.issue_behind(subject.issued);
}

/// Gives a command to a stream and settles it, even if that fails. `on_error` runs before anyone sees it settled.
template <std::invocable<std::exception_ptr> OnError>
void issue(command& subject, std::vector<command_ptr>& ready, OnError on_error) {
  claim_alone(subject);
  try {
    if (const auto* native = std::get_if<native_action>(&subject.work))
      issue_native(subject, *native);
    else
      subject.issued = issue_now(subject, subject.work);
  } catch (...) {
    on_error(std::current_exception());
    // Its followers count on it to come after all that it follows.
    try {
      subject.issued = issue_now(subject, {});
    } catch (const sycl::exception&) { // the device is lost, which was just reported
    }
  }
  subject.after.clear();
  graph::settle(subject, ready);
  subject.work = {};
}

} // namespace

bool try_issue_at_once(command& added, const action& work, std::span<const command_ptr> after) {
  command_queue& queue = *added.queue;
  if (!queue.streams || std::holds_alternative<host_action>(work) || std::holds_alternative<native_action>(work))
    return false;
  if (!std::ranges::all_of(after, [](const command_ptr& each) { return !each || each->is_settled(); })) return false;
  const std::scoped_lock lock(queue.mutex);
  if (!queue.unsettled.empty()) return false;
  added.issued = queue.streams->issue(work, after);
  added.number = ++queue.submitted;
  added.enter(phase::issued);
  return true;
}

void start_submitted(const command_ptr& ready) {
  if (!goes_to_stream(*ready)) return post(ready);
  std::vector<command_ptr> followers;
  std::exception_ptr failure;
  issue(*ready, followers, [&](std::exception_ptr error) { failure = std::move(error); });
  start(std::move(followers));
  if (failure) std::rethrow_exception(failure);
}

void start(std::vector<command_ptr> ready) {
  // By index, since issuing one appends its followers.
  for (std::size_t i = 0; i < ready.size(); ++i) {
    command_ptr next = std::move(ready[i]);
    if (goes_to_stream(*next))
      issue(*next, ready, [&](std::exception_ptr error) { graph::add_error(*next->queue, std::move(error)); });
    else
      post(std::move(next));
  }
}

void run_chain(command_ptr next) {
  std::vector<command_ptr> ready;
  while (next && next->claim()) {
    run_here(*next, ready);
    const auto successor = std::ranges::find_if(
        ready, [&](const command_ptr& each) { return each->queue == next->queue && is_cpu_work(*each); });
    next = nullptr;
    if (successor != ready.end()) {
      next = std::move(*successor);
      ready.erase(successor);
    }
    if (!ready.empty()) start(std::exchange(ready, {}));
  }
}

bool try_run(command& subject) {
  if (!is_cpu_work(subject) || !subject.claim()) return false;
  std::vector<command_ptr> ready;
  run_here(subject, ready);
  start(std::move(ready));
  return true;
}

void await_settled(command& subject) {
  if (!spin_until([&] { return subject.is_settled() || try_run(subject); })) graph::sleep_until_settled(subject);
}

} // namespace falx::detail::executor
