#include "runtime/scheduler/executor.hpp"

#include "runtime/scheduler/spin.hpp"
#include "runtime/scheduler/worker_pool.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace falx::detail::executor {
namespace {

/// Host actions mostly wait, perhaps for each other, so they get many threads.
constexpr std::size_t max_host_action_threads = 64;

thread_local bool is_pool_thread = false;

bool goes_to_stream(const command& subject) { return subject.queue->line && !subject.is_host_action; }
bool is_cpu_work(const command& subject) { return subject.queue && !subject.queue->line && !subject.is_host_action; }

void run_host_action(const host_action& work, command_queue& queue) {
  if (queue.line && queue.options.in_order) deferring_errors(queue, [&] { queue.line->wait(); });
  const bool native = queue.line && work.uses_native_stream;
  if (native) queue.line->native();
  work.run();
  if (native) queue.line->wait();
}

/// Runs a claimed command on this thread, and gives the commands that became ready.
std::vector<command_ptr> run_here(command& claimed) {
  command_queue& queue = *claimed.queue;
  for (const point_ptr& point : std::exchange(claimed.after, {})) deferring_errors(queue, [&] { point->wait(); });
  if (queue.is_timed) claimed.times.started = now_ns();
  deferring_errors(queue, [&] {
    if (claimed.is_host_action)
      run_host_action(std::get<host_action>(claimed.work), queue);
    else
      queue.target->operations->run(claimed.work);
  });
  if (queue.is_timed) claimed.times.ended = now_ns();
  if (!claimed.is_host_action) claimed.work = {};
  std::vector<command_ptr> ready;
  graph::settle(claimed, ready);
  return ready;
}

/// Follows a chain of commands without going back to the pool.
void run_cpu_chain(command_ptr next) {
  is_pool_thread = true;
  while (next && next->claim()) {
    std::vector<command_ptr> ready = run_here(*next);
    const auto successor = std::ranges::find_if(ready, [](const command_ptr& each) { return is_cpu_work(*each); });
    next = nullptr;
    if (successor != ready.end()) {
      next = std::move(*successor);
      ready.erase(successor);
    }
    start(std::move(ready));
  }
}

void run_host_command(command_ptr next) { // NOLINT(performance-unnecessary-value-param): worker_pool::job
  is_pool_thread = true;
  next->claim();
  start(run_here(*next));
  // Last, because the closure may hold a buffer whose destructor waits for this command or its followers.
  next->work = {};
}

struct pools {
  worker_pool cpu_work{std::max(2U, cpu_device().compute_units), run_cpu_chain};
  worker_pool host_actions{max_host_action_threads, run_host_command};
};

pools& the_pools();

void finish_before_exit() {
  if (is_pool_thread || is_in_cpu_kernel()) return; // a command called exit(), and would wait for itself
  while (the_pools().cpu_work.drain() || the_pools().host_actions.drain() || the_pools().cpu_work.drain()) {
  }
}

pools& the_pools() {
  static pools& instance = *[] {
    auto* made = new pools;
    static_cast<void>(std::atexit(finish_before_exit));
    return made;
  }();
  return instance;
}

void post(command_ptr ready) {
  worker_pool& pool = ready->is_host_action ? the_pools().host_actions : the_pools().cpu_work;
  pool.post(std::move(ready));
}

/// Gives a command to its stream and settles it, even if that fails. `on_error` runs before anyone sees it settled.
template <std::invocable<std::exception_ptr> OnError>
void issue(command& subject, std::vector<command_ptr>& ready, OnError on_error) {
  subject.claim();
  try {
    subject.point = subject.queue->line->issue(subject.work, subject.after);
  } catch (...) {
    on_error(std::current_exception());
  }
  subject.work = {};
  subject.after.clear();
  graph::settle(subject, ready);
}

} // namespace

void start_submitted(const command_ptr& ready) {
  if (!goes_to_stream(*ready)) return post(ready);
  std::vector<command_ptr> followers;
  std::exception_ptr failure;
  issue(*ready, followers, [&](std::exception_ptr error) { failure = std::move(error); });
  start(std::move(followers));
  if (failure) std::rethrow_exception(failure);
}

void start(std::vector<command_ptr> ready) {
  for (std::size_t i = 0; i < ready.size(); ++i) {
    command_ptr next = std::move(ready[i]);
    if (goes_to_stream(*next))
      issue(*next, ready, [&](std::exception_ptr error) { graph::add_error(*next->queue, std::move(error)); });
    else
      post(std::move(next));
  }
}

bool try_run(command& subject) {
  if (!is_cpu_work(subject) || !subject.claim()) return false;
  start(run_here(subject));
  return true;
}

void await_settled(command& subject) {
  if (!spin_until([&] { return subject.is_settled() || try_run(subject); })) graph::sleep_until_settled(subject);
}

} // namespace falx::detail::executor
