#include "runtime/scheduler/graph.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace falx::detail::graph {
namespace {

std::mutex graph_mutex;

std::condition_variable& some_command_settled() {
  static auto& instance = *new std::condition_variable; // threads may still wait on it when the process exits
  return instance;
}

void inherit_point(command& later, command& settled) {
  if (settled.current() != phase::issued) return;
  const bool same_stream = later.queue == settled.queue && !later.is_host_action;
  if (!same_stream) later.after.push_back(settled.point);
}

void follow(const command_ptr& later, command& earlier) {
  if (earlier.is_settled()) return inherit_point(*later, earlier);
  earlier.followers.push_back(later);
  ++later->blockers;
}

} // namespace

bool add(const command_ptr& added, std::span<const command_ptr> after) {
  command_queue& queue = *added->queue;
  const std::scoped_lock lock(graph_mutex);
  for (const command_ptr& earlier : after)
    if (earlier) follow(added, *earlier);
  if (queue.options.in_order && !queue.unsettled.empty()) follow(added, *queue.unsettled.back());
  added->number = ++queue.submitted;
  added->place = queue.unsettled.insert(queue.unsettled.end(), added);
  if (added->blockers > 0) return false;
  added->enter(phase::ready);
  return true;
}

void settle(command& claimed, std::vector<command_ptr>& ready) {
  const std::scoped_lock lock(graph_mutex);
  claimed.enter(claimed.point ? phase::issued : phase::complete);
  for (command_ptr& follower : std::exchange(claimed.followers, {})) {
    inherit_point(*follower, claimed);
    if (--follower->blockers > 0) continue;
    follower->enter(phase::ready);
    ready.push_back(std::move(follower));
  }
  if (claimed.has_sleeper) some_command_settled().notify_all();
  if (claimed.queue) claimed.queue->unsettled.erase(claimed.place);
}

void sleep_until_settled(command& subject) {
  std::unique_lock lock(graph_mutex);
  subject.has_sleeper = true;
  some_command_settled().wait(lock, [&] { return subject.is_settled(); });
}

backlog backlog_of(command_queue& queue) {
  const std::scoped_lock lock(graph_mutex);
  if (queue.unsettled.empty()) return {};
  return {queue.unsettled.front(), queue.unsettled.back()};
}

void add_error(command_queue& queue, std::exception_ptr error) {
  const std::scoped_lock lock(graph_mutex);
  queue.errors.push_back(std::move(error));
}

std::vector<std::exception_ptr> take_errors(command_queue& queue) {
  const std::scoped_lock lock(graph_mutex);
  return std::exchange(queue.errors, {});
}

} // namespace falx::detail::graph
