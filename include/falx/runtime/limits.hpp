// The checks that a launch passes before it is submitted. Sizes are in SYCL's order.
#pragma once

#include <falx/runtime/device.hpp>

#include <cstddef>
#include <span>

namespace falx::detail {

/// Throws errc::nd_range if the number of items, or an id with its offset, does not fit in a size_t.
void check_range(std::span<const std::size_t> extent, std::span<const std::size_t> offset);

/// Throws errc::nd_range unless `local` divides `global` and `where` can run such a work-group, and
/// errc::memory_allocation if `where` has fewer than `local_bytes` of local memory.
void check_work_group(const device& where, std::span<const std::size_t> global, std::span<const std::size_t> local,
                      std::size_t local_bytes);

/// Throws errc::nd_range if a kernel whose work-groups must run at once has more than `most`.
void check_concurrent_groups(const device& where, std::size_t groups, std::size_t most);

} // namespace falx::detail
