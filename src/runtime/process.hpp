// fork() and exit().
#pragma once

#include <mutex>

namespace falx::detail {

/// How many calls of fork() lie between the process that loaded libfalx and this one. A child has only the thread that
/// forked, so whatever was made in an earlier generation has lost its threads, and its drivers.
unsigned process_generation() noexcept;

/// A mutex that is never destroyed, and that a forked child finds unlocked. Take no other lock while holding it.
std::mutex& make_fork_safe_mutex();

/// Whether the main thread has begun to destroy the program's static objects.
bool is_exiting() noexcept;

// The priorities of libfalx's destructor functions, which run after all of the program's: the highest first.
inline constexpr int finish_commands_priority = 300;
inline constexpr int close_drivers_priority = 200;

} // namespace falx::detail
