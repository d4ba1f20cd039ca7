// Where the calling work-item's kernel has its scratch memory, for code that has no accessor at hand.
#pragma once

#include <falx/core/config.hpp>

#include <cstdint>

namespace falx::detail::target {

#if FALX_DETAIL_OFFLOAD_PASS
// falx++ gives each thread its own copy of a variable with such a name.
inline std::uint32_t __falx_private_scratch_offset; // NOLINT(bugprone-reserved-identifier)
FALX_DETAIL_INLINE std::uint32_t& scratch_offset() { return __falx_private_scratch_offset; }
#else
// A thread runs one work-group at a time, and all its items store the same value.
inline constinit thread_local std::uint32_t this_scratch_offset = 0;
FALX_DETAIL_INLINE std::uint32_t& scratch_offset() { return this_scratch_offset; }
#endif

} // namespace falx::detail::target
