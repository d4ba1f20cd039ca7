#pragma once

#include "runtime/processor.hpp"

#include <chrono>
#include <concepts>
#include <mutex>
#include <thread>

namespace falx::detail {

/// Polls `done` for about as long as it takes to put a thread to sleep and wake it. False if that was not enough.
template <std::predicate Done> bool spin_until(Done done) {
  using clock = std::chrono::steady_clock;
  if (done()) return true;
  for (const auto end = clock::now() + std::chrono::microseconds(50); clock::now() < end;) {
    std::this_thread::yield();
    if (done()) return true;
  }
  return false;
}

/// For a mutex that a submitter and a worker pass to and fro. It is held for far less time than a sleep takes.
[[nodiscard]] inline std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  for (unsigned pauses = 1; pauses <= 64; pauses *= 2) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
    for (unsigned i = 0; i < pauses; ++i) processor::relax();
  }
  return std::unique_lock(mutex);
}

} // namespace falx::detail
