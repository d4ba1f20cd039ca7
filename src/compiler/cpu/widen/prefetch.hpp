// Fetches ahead what the processor does not foresee. It follows a few streams of addresses, but a work-group of several
// dimensions takes a short piece from each of many rows, and in a loop such as `i += size` a vector leaps. What lies
// just behind such a piece is for the next vectors or work-groups of the same thread.
#pragma once

#include "compiler/cpu/items/function_pool.hpp"
#include "compiler/cpu/items/kernel.hpp"

namespace falx::cpu_passes {

/// Marks those accesses of global memory in an item function.
void mark_for_prefetching(const kernel& source, function_pool& pool, Function& function);

/// If `access` is marked, fetches ahead of the vector that takes `bytes` from `start`.
void emit_prefetch(IRBuilderBase& builder, const Instruction& access, Value* start, std::uint64_t bytes);

} // namespace falx::cpu_passes
