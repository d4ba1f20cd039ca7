#include <falx/target/cpu/level.hpp>

#include "backends/cpu/x86_level.hpp"
#include "runtime/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>

namespace falx::detail::cpu {
namespace {

// Written beforehand, since a signal's handler may not format text.
constinit std::array<char, 400> complaint{};

[[noreturn]] void complain_and_exit(int /*signal*/ = 0) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, complaint.data(), std::strlen(complaint.data()));
  _exit(1);
}

/// It runs before main(), where no one could catch an error.
unsigned read_level() noexcept {
  try {
    return std::min(x86_level_of_machine(), static_cast<unsigned>(number_setting("FALX_CPU_LEVEL", 1, 4).value_or(4)));
  } catch (const std::exception& error) {
    std::snprintf(complaint.data(), complaint.size(), "falx: %s\n", error.what());
    complain_and_exit();
  }
}

} // namespace
} // namespace falx::detail::cpu

// NOLINTBEGIN(*-reserved-identifier)

void __falx_cpu_check_level(unsigned required, unsigned used) noexcept {
  using namespace falx::detail::cpu;
  const unsigned own = __falx_cpu_level();
  if (used <= own) return;
  const char* const name = std::array{"x86-64", "x86-64-v2", "x86-64-v3"}[own - 1];
  std::snprintf(
      complaint.data(), complaint.size(),
      "falx: %sthis program has code for x86-64-v%u, and this CPU is only %s. Build it with -march=%s, or for "
      "several levels with --falx-cpu-levels=v%u,v%u\n",
      required > own ? "" : "illegal instruction: ", used, name, name, own, used);
  if (required > own) complain_and_exit();
  struct sigaction present{};
  sigaction(SIGILL, nullptr, &present);
  if (present.sa_handler == SIG_DFL) std::signal(SIGILL, complain_and_exit);
}

unsigned __falx_cpu_level() {
  static const unsigned level = falx::detail::cpu::read_level();
  return level;
}

// NOLINTEND(*-reserved-identifier)
