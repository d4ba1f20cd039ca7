// What single instructions cost on the target, as LLVM knows it. The unit is one simple instruction.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>

namespace falx::cpu_passes {

/// Of `instruction` in one item.
double scalar_price(const TargetTransformInfo& target, const Instruction& instruction);

/// The cycles from its operands to its result.
double latency(const TargetTransformInfo& target, const Instruction& instruction);

/// Of its vector form, which it must have, for `width` items together.
double vector_price(const TargetTransformInfo& target, const Instruction& instruction, unsigned width);

/// Of a load or store of `width` neighbouring elements.
double contiguous_price(const TargetTransformInfo& target, const Instruction& access, unsigned width, bool masked);

/// Of a load of every `spacing`th element, or of that part of a store of all.
double interleaved_price(const TargetTransformInfo& target, const Instruction& access, unsigned width,
                         unsigned spacing);

/// Of taking one value of `type` out of a vector, or of putting one in, on average.
double lane_price(const TargetTransformInfo& target, Type* type, unsigned width);

/// How many bits all vector registers hold together.
unsigned register_file_bits(const TargetTransformInfo& target, const Function& function);

} // namespace falx::cpu_passes
