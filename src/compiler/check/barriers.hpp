// Lets libfalx tell where an item waits: at which call of the source, and in which round of each loop around it.
//
//   before:  loop:  call @group_barrier()
//   after:          %outer = call i64 @__falx_rounds()                ; of the loops in the callers
//                   store i64 0, ptr %round
//            loop:  %round += 1
//                   call void @__falx_note_rounds(<a hash of %outer and %round>)
//                   call @group_barrier() nomerge
#pragma once

#include <llvm/IR/Module.h>

namespace falx::detail::check {

/// For clang's own output, whose loops are those of the source.
void note_barriers(llvm::Module& module);

} // namespace falx::detail::check
