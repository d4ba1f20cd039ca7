#pragma once

#include "backends/cpu/parallel.hpp"

#include <falx/runtime/command.hpp>

namespace falx::detail::cpu {

/// Runs a kernel, a copy or a fill to its end, on all threads.
void run(const thread_team& team, const action& work);

} // namespace falx::detail::cpu
