// Kernels that are compiled apart from their file: when the program is linked, or beside each other. See protocol.hpp.
//
//   before:  %run = call ptr @__falx_cpu_compile(ptr @item, ptr @loop, ...)
//            call void %run(...)
//   after:   call void @kernel.7f3a.0(...)
//            define hidden void @kernel.7f3a.0(...) { the two lines above }       ; here, in another module, or both
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

// All of these run before the module is optimised.

/// Takes the marks of SYCL_EXTERNAL off the module. Leaves those functions, and the kernels that call such a function
/// of another file, in packets. The kernels of a large file go to other modules.
void set_kernels_apart(Module& module);

/// In the module of a packet of kernels: adds the functions that they call.
void import_functions(Module& module, StringRef folder);

} // namespace falx::cpu_passes
