// Freed USM that checked mode holds back for a while, so that a later use is known for what it is.
#pragma once

#include <falx/runtime/memory.hpp>

#include <optional>
#include <vector>

namespace falx::detail::check {

/// Holds `freed`, and gives the older allocations that are now to be freed for good.
std::vector<allocation> quarantine(const allocation& freed);

/// The held allocation that has `address`.
std::optional<allocation> find_freed(const void* address);

} // namespace falx::detail::check
