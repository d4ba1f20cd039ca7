#pragma once

#include <chrono>
#include <concepts>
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

} // namespace falx::detail
