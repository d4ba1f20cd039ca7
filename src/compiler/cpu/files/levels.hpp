// Gives the CPU's kernels a version for each of several x86-64 levels.
//
//   before:  define void @run_tasks(...) "target-cpu"="x86-64-v2" { ...; call @helper(...) }
//   after:   define void @run_tasks(...) { if (__falx_cpu_level() >= 4) return @run_tasks.v4(...); ... }
//            define internal void @run_tasks.v4(...) "target-cpu"="x86-64-v4" { ...; call @helper.v4(...) }
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

/// Before the module is optimised. Does nothing unless falx++ has given the functions a list of levels.
void add_level_versions(Module& module);

} // namespace falx::cpu_passes
