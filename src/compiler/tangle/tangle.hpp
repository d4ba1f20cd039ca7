// Gives `entangle` the lanes that came to it by the same control flow.
//
// The pass runs on clang's own output, where no calls have been merged and the blocks stand in the order of the source.
// Every function between a kernel and an `entangle` gets the mask of the lanes that call it together as a parameter.
// In each of them the calls that lead on, and the ends of the loops around those, are numbered in order as
// convergence points. A lane waits at one until no other is at an earlier one (see take_turn in
// falx/target/tangle.hpp), so those that go on together are all that reach this point in this round of each loop.
//
//   before:  define void @f(i1 %c)                      after:  define void @f.tangle(i1 %c, i32 %entering)
//              br i1 %c, label %then, label %end                  store i32 %entering, ptr %inside
//   then:      %mask = call i32 @__falx_tangle(...)               %mask = call i32 @take_turn(%inside, 1, ...)
//   end:       ret void                                           call i32 @take_turn(%inside, 0, ...); ret void
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace falx::detail::tangle {

using function_set = llvm::SetVector<llvm::Function*>;

/// Null for an indirect call.
inline llvm::Function* callee_of(const llvm::CallBase& call) {
  return llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

/// The functions from which a call leads to the marker.
struct paths {
  function_set kernels; ///< where a whole sub-group starts
  function_set helpers; ///< between those and the marker
};

/// Reports an error for each function on the way whose callers cannot be known.
paths find_paths(llvm::Function& marker);

/// The functions in which a work-item may wait for its work-group.
function_set find_waiting_functions(llvm::Module& module);

/// Where the lanes that run a function converge, and with whom.
struct convergence_plan {
  llvm::Function* take_turn;
  const function_set& targets; ///< a call of one of these needs its mask
  const function_set& waiting; ///< lanes that have returned must not be missed in a call of one of these
};

using call_masks = llvm::SmallVector<std::pair<llvm::CallBase*, llvm::Value*>>;

/// Rewrites `function`, which the lanes of `entering` call together. Returns the mask at each target's call.
call_masks add_convergence_points(llvm::Function& function, llvm::Value* entering, const convergence_plan& plan);

} // namespace falx::detail::tangle
