// Lets a loop that lanes leave at different times run without masks for as long as none does.
//
//   before:  loop:     BODY; br i1 %more, label %loop, label %exit
//   after:   full:     BODY; br i1 @falx.all_lanes_agree(%more), label %full, label %parting
//            parting:  br i1 %more, label %loop, label %exit
//            loop:     BODY; br i1 %more, label %loop, label %exit
#pragma once

#include "compiler/cpu/analysis/shapes.hpp"

namespace falx::cpu_passes {

/// i1(i1): uniform, and true only if its argument is true in all active lanes.
inline constexpr StringLiteral all_lanes_agree = "falx.all_lanes_agree";

/// Puts a copy that repeats while all lanes agree ahead of each loop like `for (i = id; i < n; i += step)`.
/// Whether there was one; `function` must then be made canonical again.
bool add_full_loops(Function& function, const shape_analysis& shapes);

} // namespace falx::cpu_passes
