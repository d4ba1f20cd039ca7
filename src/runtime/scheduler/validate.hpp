#pragma once

#include <falx/runtime/queue.hpp>

namespace falx::detail {

/// Throws if `work` is wrong for the device of `queue` in a way that shows before it runs.
void admit(command_queue& queue, const action& work);

} // namespace falx::detail
