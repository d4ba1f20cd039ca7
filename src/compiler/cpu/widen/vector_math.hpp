// Math functions for vectors of items, from inline_math.hpp or glibc's libmvec.
//
//   before:    call float @llvm.tan.f32(float %x)
//   adopted:   call float @falx.math.tan.1x32(float %x)
//   widened:   call <16 x float> @falx.math.tan.16x32(<16 x float> %x)
//   expanded:  two calls of <8 x float> @_ZGVdN8v_tanf
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

/// Replaces the calls that have a vector form with pseudo-functions, which take scalars or vectors of any width.
void adopt_math(Function& function);

bool is_adopted_math(const Value* value);

/// A call of the same pseudo-function as `scalar`, on vectors.
Value* call_adopted_math(IRBuilderBase& builder, const CallInst& scalar, ArrayRef<Value*> arguments);

/// Replaces the pseudo-functions with real code. Scalars take the same code as vectors, so that an item's result does
/// not depend on which items happened to run beside it. Whether there were any.
bool expand_math(Function& function);

/// x 2^n for a whole number n, rounded once, where the processor has an instruction for such vectors; otherwise null.
Value* scale_at_once(IRBuilderBase& builder, Value* x, Value* n);

/// The widest vectors of the processors that `function` is compiled for.
unsigned vector_bits(const Function& function);

/// Does for these functions what -fveclib=libmvec does for a file: it tells LLVM's loop vectoriser of the library.
void offer_libmvec(Module& module, ArrayRef<Function*> functions);

} // namespace falx::cpu_passes
