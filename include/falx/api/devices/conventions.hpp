// The answers about devices that differ for a program which expects DPC++.
#pragma once

namespace falx::detail {

/// From now on devices give DPC++'s answers. Returns true, so that it can initialise a variable.
bool answer_as_dpcpp() noexcept;

} // namespace falx::detail
