#include "runtime/scheduler/graph.hpp"

#include "runtime/scheduler/spin.hpp"

#include <cassert>
#include <memory>
#include <ranges>
#include <utility>

namespace falx::detail::graph {
namespace {

/// What user events have in place of a queue's mutex and condition variable. Threads may use it until the very end.
struct shared_monitor {
  std::mutex& mutex = make_fork_safe_mutex();
  std::condition_variable progress;
};

shared_monitor& user_events() {
  static auto& instance = *new shared_monitor;
  return instance;
}

std::mutex& mutex_of(command& subject) { return subject.queue ? subject.queue->mutex : user_events().mutex; }

std::condition_variable& progress_of(command& subject) {
  return subject.queue ? subject.queue->progress : user_events().progress;
}

/// Needs the mutex of `earlier`.
void block(const command_ptr& later, command& earlier) {
  assert(!earlier.is_settled());
  earlier.followers.push_back(later);
  ++later->blockers;
}

/// True if that was the last blocker.
bool unblock(command& subject) {
  happens_before(&subject.blockers);
  if (--subject.blockers > 0) return false;
  happens_after(&subject.blockers);
  assert(subject.current() == phase::blocked);
  subject.enter(phase::ready);
  return true;
}

void follow(const command_ptr& later, const command_ptr& earlier) {
  if (!earlier || is_known_complete(*earlier)) return;
  assert(earlier->current() != phase::recorded);
  later->after.push_back(earlier);
  if (earlier->is_settled()) return;
  const auto lock = lock_eagerly(mutex_of(*earlier));
  if (!earlier->is_settled()) block(later, *earlier);
}

/// The order that the queue itself asks for. It needs no entry in `after`: the queue's streams see to what is issued.
void follow_queue(const command_ptr& added, command_queue& queue) {
  if (queue.options.in_order) {
    if (!queue.unsettled.empty()) block(added, *queue.unsettled.back());
    return;
  }
  if (added->follows_all) {
    for (const command_ptr& earlier : queue.unsettled | std::views::reverse) {
      block(added, *earlier);
      if (earlier->follows_all) break;
    }
  } else if (queue.barrier != nullptr) {
    block(added, *queue.barrier);
  }
  if (std::holds_alternative<barrier_action>(added->work)) queue.barrier = added.get();
}

template <std::predicate Done> void sleep_until(command& subject, Done done) {
  std::unique_lock lock(mutex_of(subject));
  subject.has_sleeper = true;
  progress_of(subject).wait(lock, done);
}

} // namespace

bool add(const command_ptr& added, std::span<const command_ptr> after) {
  for (const command_ptr& earlier : after) follow(added, earlier);
  {
    command_queue& queue = *added->queue;
    const auto lock = lock_eagerly(queue.mutex);
    follow_queue(added, queue);
    added->number = ++queue.submitted;
    added->place = queue.unsettled.insert(queue.unsettled.end(), added);
  }
  return unblock(*added);
}

void note_start(command& claimed) {
  const std::scoped_lock lock(mutex_of(claimed));
  claimed.started_ns = now_ns();
  if (claimed.has_sleeper) progress_of(claimed).notify_all();
}

void settle(command& claimed, std::vector<command_ptr>& ready) {
  assert(claimed.current() == phase::claimed);
  std::vector<command_ptr> followers;
  {
    const auto lock = lock_eagerly(mutex_of(claimed));
    // The queue first: a thread that sees the new phase may fork, and the child must find the queue empty.
    if (command_queue* queue = claimed.queue.get()) {
      queue->unsettled.erase(claimed.place);
      if (queue->barrier == &claimed) queue->barrier = nullptr;
    }
    followers.swap(claimed.followers);
    claimed.enter(claimed.issued.event ? phase::issued : phase::complete);
    if (claimed.has_sleeper) progress_of(claimed).notify_all();
  }
  for (command_ptr& follower : followers)
    if (unblock(*follower)) ready.push_back(std::move(follower));
}

void sleep_until_settled(command& subject) {
  sleep_until(subject, [&] { return subject.is_settled(); });
}

void sleep_until_started(command& subject) {
  sleep_until(subject, [&] { return subject.started_ns != 0 || subject.is_settled(); });
}

backlog backlog_of(command_queue& queue) {
  const auto lock = lock_eagerly(queue.mutex);
  if (queue.unsettled.empty()) return {};
  return {queue.unsettled.front(), queue.unsettled.back()};
}

void add_error(command_queue& queue, std::exception_ptr error) {
  const std::scoped_lock lock(queue.mutex);
  queue.errors.push_back(std::move(error));
}

std::vector<std::exception_ptr> take_errors(command_queue& queue) {
  const std::scoped_lock lock(queue.mutex);
  return std::exchange(queue.errors, {});
}

void inherit(command_queue& queue) {
  static std::mutex& mutex = make_fork_safe_mutex();
  const std::scoped_lock lock(mutex);
  if (queue.generation == process_generation()) return;
  if (queue.streams)
    fail(sycl::errc::runtime,
         "%s was opened before fork(), and a child process cannot use it. Use the CPU, or fork first.",
         queue.target->name.c_str());
  if (!queue.unsettled.empty())
    fail(sycl::errc::runtime,
         "The queue had unfinished commands at fork(), and they do not go on in the child process. "
         "Wait for the queue before you fork, or make a new one.");
  // Threads of the parent may have held or awaited these, so they are neither used nor destroyed.
  std::construct_at(&queue.mutex);
  std::construct_at(&queue.progress);
  std::construct_at(queue.arena.get());
  queue.generation = process_generation();
}

} // namespace falx::detail::graph
