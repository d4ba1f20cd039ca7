// The commonest math functions as straight code, for floats and doubles and vectors of them.
//
// A call of libmvec saves and restores every live vector, and takes a lane at a time wherever a result underflows.
// Straight code also lets the optimiser share the work of sin(x) and cos(x), or of several powers of one base.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

#include <optional>

namespace falx::cpu_passes {

struct inline_result {
  Value* value;
  Value* is_beyond = nullptr; ///< the lanes whose arguments the code does not cover; null if it covers all
};

/// Nothing unless `name` is exp, exp2, log, log2, pow, hypot, sin, cos, sinh or cosh. The code needs a fused
/// multiply-add, and is within SYCL's bounds.
std::optional<inline_result> emit_inline_math(IRBuilderBase& builder, StringRef name, ArrayRef<Value*> arguments);

} // namespace falx::cpu_passes
