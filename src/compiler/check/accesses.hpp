// Has work-group kernels tell libfalx of every access that may be to local memory.
//
//   before:  store i32 %v, ptr %p
//   after:   call void @__falx_note_access(ptr %p, i64 4, i32 1, i32 0)          ; a write, and not atomic
//            store i32 %v, ptr %p
#pragma once

#include <llvm/IR/Module.h>

namespace falx::detail::check {

/// For clang's own output. The optimiser adds loads that the program does not make, and those would seem to race.
void note_accesses(llvm::Module& module);

/// Removes the notes that inlining has shown to be of private variables, which can then go to registers.
/// Whether there were any.
bool drop_private_notes(llvm::Function& function);

} // namespace falx::detail::check
