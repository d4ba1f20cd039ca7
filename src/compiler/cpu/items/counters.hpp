// Gives back its 32 bits to the counter of a loop such as `for (int i = id; i < n; i += range)`, where range is a
// size_t.
//
//   before:  %i = phi i64 [ %id, ... ], [ %next, ... ]          after:  %i = phi i32 [ trunc %id, ... ], [ %next, ... ]
//            %wrapped = ashr (shl %i, 32), 32                           %next = add i32 %i, trunc %range
//            %next = add i64 %wrapped, %range
//
// A sum of 32 bits is evenly spaced over the lanes even if it wraps. Its extension is not, and so neither was the phi.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

void narrow_counters(Function& function);

} // namespace falx::cpu_passes
