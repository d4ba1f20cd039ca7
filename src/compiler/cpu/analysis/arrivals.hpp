// Whether all members of a group are at a barrier when the first of them get there.
//
// They need not be. Here every lane makes each call, but some go round more often on the way:
//
//   loop:   br i1 %rejected, label %latch, label %sum      ; these lanes are parked at %latch ...
//   sum:    call @falx.lane_barrier(i32 -1)                ; ... while the others come here
//   latch:  br i1 %more, label %loop, label %exit
#pragma once

#include "compiler/cpu/analysis/schedule.hpp"

namespace falx::cpu_passes {

/// Where the next barrier of the lanes that are parked elsewhere may be.
enum class late_lanes {
  none,          ///< they reach none, or one of another place in the source, which SYCL forbids
  same_call,     ///< in a later round of a loop
  unrolled_copy, ///< likewise, but the optimiser has made the rounds separate calls
};

/// `barrier` calls pseudo::group_barrier or pseudo::lane_barrier.
late_lanes find_late_lanes(const CallInst& barrier, const schedule& order);

/// A lane_barrier of all lanes, and not of a set that its operand names.
bool is_for_whole_sub_group(const Value* barrier);

/// Before `loop` may be unrolled: marks each call that waits and that a round may skip, so that its copies are known.
void mark_conditional_barriers(const Loop& loop, const DominatorTree& dominators);

} // namespace falx::cpu_passes
