// Whether items can run an item function side by side, and how each instruction would then be done.
//
// Lockstep, with each atomic done lane after lane, is one of the orders in which the items may run anyway. So it gives
// a right result, provided that it ends and that all members are there at each collective (see arrivals.hpp).
#pragma once

#include "compiler/cpu/analysis/shapes.hpp"

namespace falx::cpu_passes {

/// Why items that run in lockstep would miscompute or wait for each other, or cannot be put in vectors.
refusal find_lockstep_hazard(Function& function, const shape_analysis& shapes);

/// Whether an instruction with varying operands has a vector form. Loads and stores are another matter.
bool has_vector_form(const Instruction& instruction, const shape_analysis& shapes);

/// The intrinsic that joins the operands of such updates, if there is one.
Intrinsic::ID reduction_of(AtomicRMWInst::BinOp operation);

/// Whether `instruction` is an atomic update, probably of one address, that can be made once for all lanes.
bool updates_together(const Instruction& instruction, const shape_analysis& shapes);

enum class access_kind {
  uniform,
  contiguous,  ///< forwards or backwards
  interleaved, ///< a load with a small stride
  scattered
};

/// How the lanes of a plain load or store with that shape of address lie in memory.
access_kind classify_access(const Instruction& access, shape address);

/// A plain load or store that takes an instruction for each lane. A lane buffer's loads may become shuffles.
bool is_scattered(const Instruction& instruction, const shape_analysis& shapes);

} // namespace falx::cpu_passes
