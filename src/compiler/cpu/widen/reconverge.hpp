// Makes the lanes of a sub-group wait for each other at collectives that they may reach in different rounds of a loop.
// Each collective moves to the top of a new loop around the old one, so a round of that takes every lane to its next.
//
//   before:  loop:   br i1 %rejected, label %latch, label %sum
//            sum:    call @falx.lane_barrier(i32 -1); ...; br label %latch
//            latch:  br i1 %more, label %loop, label %exit
//   after:   top:    %at_sum = phi [ false, %entry ], [ true, %again ]
//                    br i1 %at_sum, label %sum, label %loop
//            sum:    call @falx.lane_barrier(i32 -1); ...; br label %latch
//            loop:   br i1 %rejected, label %latch, label %again
//            latch:  br i1 %more, label %loop, label %exit
//            again:  br label %top
#pragma once

#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/items/function_pool.hpp"

namespace falx::cpu_passes {

/// Takes and leaves `function` in canonical form, and changes only loops whose lanes are not proven to arrive together.
refusal reconverge_at_collectives(function_pool& pool, Function& function, lane_set lanes);

} // namespace falx::cpu_passes
