// When the lanes of a value are evenly spaced: lane k holds first + k * stride, so one scalar stands for the vector.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

/// What it takes for a rule to hold. Later ones fail more often.
enum class premise {
  none,
  no_wrap, ///< the operand does not wrap around within the vector
  pattern  ///< all lanes fall in one piece of a piecewise function: a quotient, a clamp, a comparison
};

struct stride_rule {
  std::int64_t stride;
  premise needs = premise::none;
};

/// The stride of `instruction` over `width` lanes, from those of its operands, which are not all 0.
std::optional<stride_rule> find_stride_rule(const Instruction& instruction, ArrayRef<std::int64_t> strides,
                                            unsigned width);

/// Index arithmetic on the first lanes of its operands. It neither traps nor gives poison if that lane is inactive.
Value* emit_first_lane(IRBuilderBase& builder, const Instruction& instruction, ArrayRef<Value*> firsts);

/// Whether the premise of the rule for `instruction` holds.
Value* emit_premise(IRBuilderBase& builder, const Instruction& instruction, ArrayRef<Value*> firsts,
                    ArrayRef<std::int64_t> strides, unsigned width);

} // namespace falx::cpu_passes
