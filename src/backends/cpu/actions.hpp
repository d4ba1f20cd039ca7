#pragma once

#include <falx/runtime/command.hpp>

namespace falx::detail::cpu {

/// Runs a kernel, a copy or a fill to its end, on all threads.
void run(const action& work);

} // namespace falx::detail::cpu
