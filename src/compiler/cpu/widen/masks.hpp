// Forms of masks that the code generator does better with. On processors without mask registers:
//
//   before:  %mask = phi <8 x i1> ...          after:  %wide = phi <8 x i32> ...
//            select <8 x i1> %mask, ...                select (icmp slt <8 x i32> %wide, zeroinitializer), ...
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

/// Carries and combines vectors of i1 as 32-bit lanes, which is what comparisons make and blends
/// take. The code generator would pack it into one register, and unpack it for each use.
void keep_masks_wide(Function& function);

/// With mask registers: makes 0.0 or 1.0 of a mask by one masked move, where a conversion takes three instructions.
void convert_masks_by_selecting(Function& function);

} // namespace falx::cpu_passes
