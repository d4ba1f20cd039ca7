#pragma once

#include <falx/runtime/command.hpp>
#include <falx/runtime/device.hpp>

namespace falx::detail {

/// Throws if `work` is wrong for `target` in a way that shows before it runs.
void validate(const action& work, const device& target);

} // namespace falx::detail
