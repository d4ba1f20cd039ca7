// Lays private arrays out by element: element k of neighbouring items lies side by side, so a loop over an array makes
// whole vectors where it would make gathers and scatters.
//
//   before:  %row = getelementptr [4 x float], ptr %array, i64 %i
//            %p = getelementptr float, ptr %row, i64 %j
//   split:   %p = getelementptr i8, ptr %array, i64 (16 * %i + 4 * %j)
//   spread:  %p = getelementptr [8 x i8], ptr %array, i64 (16 * %i + 4 * %j)     ; and %array moves by 4 for each item
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

/// If the address of `variable` does not escape, and it is an array of elements of one size: makes each access take one
/// element, at an offset from the variable itself. Whether it did. It may add loops.
bool split_into_elements(AllocaInst& variable);

/// In bytes, if `variable` has been split; otherwise 0.
std::uint64_t element_size(const AllocaInst& variable);

/// Moves the elements of a split variable `factor` times as far apart. The caller must give it that much memory.
void spread_elements(AllocaInst& variable, std::uint64_t factor);

} // namespace falx::cpu_passes
