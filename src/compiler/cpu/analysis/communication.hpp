// What work-items can learn of each other between two barriers, and what that forbids the passes.
//
// A kernel without races sees another item's writes only after an atomic or volatile read. Everything else may run in
// any order, or side by side.
#pragma once

#include "compiler/cpu/analysis/schedule.hpp"

namespace falx::cpu_passes {

/// The reads of memory that may follow such a read with no work-group barrier between. Two items may get different
/// values from them, even at one address.
DenseSet<const Instruction*> find_synchronized_reads(Function& function);

/// Whether `loop` may go on until another item acts. False only with a proof.
bool may_wait(const Loop& loop);

/// Whether lanes in lockstep could wait in a loop for a lane that has left it or passed it by: that one stands still
/// until they are done.
bool may_deadlock(const schedule& order);

} // namespace falx::cpu_passes
