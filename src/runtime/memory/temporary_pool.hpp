// The pool behind allocate_temporary().
#pragma once

#include <falx/runtime/device.hpp>

namespace falx::detail {

/// Frees the unused temporaries of `owner`. False if there were none.
bool release_temporaries(const device& owner);

} // namespace falx::detail
