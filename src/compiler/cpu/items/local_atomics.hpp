// Atomic updates of local memory. One thread runs a work-group, so they need no lock. But they stay one instruction
// until the lanes of a vector have been given their turns, since the optimiser would pull a load and a store apart.
//
//   from the headers:  %cell = call ptr @__falx_cpu_one_thread(ptr %p)
//                      %old = atomicrmw add ptr %cell, i32 1 acq_rel
//   marked:            %old = atomicrmw add ptr %p, i32 1 syncscope("singlethread") acq_rel
//   lowered:           %old = load atomic i32, ptr %p monotonic
//                      %new = add i32 %old, 1
//                      store atomic i32 %new, ptr %p monotonic
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

/// Before the module is optimised.
void mark_local_atomics(Module& module);

/// After the kernels are compiled.
void lower_local_atomics(Module& module);

} // namespace falx::cpu_passes
