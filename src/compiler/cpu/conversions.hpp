// Makes a number that is too large for a char or a short wrap round, in vector loops as it does in scalar code.
//
//   before:  %b = fptoui float %x to i8
//   after:   %w = fptosi float %x to i32
//            %b = trunc i32 %w to i8
//
// C++ leaves the result open, and a vector may saturate. But programs compare a kernel's pixels with those of a host
// loop, which the plain compiler does not vectorise at its default -march.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

void wrap_narrow_conversions(Module& module);

} // namespace falx::cpu_passes
