#include "runtime/process.hpp"

#include <pthread.h>
#include <sys/syscall.h> // glibc has gettid() only from 2.30
#include <unistd.h>

#include <atomic>
#include <forward_list>

namespace falx::detail {
namespace {

constinit unsigned generation = 0; // written only while the child has one thread
constinit std::atomic<bool> exiting{false};
constinit std::mutex list_mutex;

std::forward_list<std::mutex>& fork_safe_mutexes() {
  static auto& all = *new std::forward_list<std::mutex>;
  return all;
}

void lock_all() {
  list_mutex.lock();
  for (std::mutex& each : fork_safe_mutexes()) each.lock();
}

void unlock_all() {
  for (std::mutex& each : fork_safe_mutexes()) each.unlock();
  list_mutex.unlock();
}

struct exit_watch {
  exit_watch() = default;
  exit_watch(const exit_watch&) = delete;
  exit_watch& operator=(const exit_watch&) = delete;
  ~exit_watch() { exiting = true; }
};

[[gnu::constructor]] void watch_process() {
  pthread_atfork(lock_all, unlock_all, [] {
    ++generation;
    unlock_all();
  });
  // exit() destroys the thread's own objects before any static one. No atexit handler is sure to come that early.
  if (syscall(SYS_gettid) == getpid()) thread_local const exit_watch watch;
}

} // namespace

unsigned process_generation() noexcept { return generation; }

std::mutex& make_fork_safe_mutex() {
  const std::scoped_lock lock(list_mutex);
  return fork_safe_mutexes().emplace_front();
}

bool is_exiting() noexcept { return exiting; }

} // namespace falx::detail
