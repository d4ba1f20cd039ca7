// Turns the scheduler's calls into plain stores and loads, around points where the items meet.
#pragma once

#include "compiler/cpu/items/kernel.hpp"

namespace falx::cpu_passes {

/// The pseudo-functions that stand in an item function until it is cut or widened.
namespace pseudo {
/// void(i32 index of a meeting): a work-group barrier.
inline constexpr StringLiteral group_meeting = "falx.group_meeting";
/// ptr(i64 bytes, i64 alignment): memory that the lanes of a sub-group share, for the length of one collective.
inline constexpr StringLiteral lane_buffer = "falx.lane_buffer";
/// void(ptr values, i64 size, ptr fold_function or null, ptr fold): the lanes meet, and their values are folded.
inline constexpr StringLiteral lane_meeting = "falx.lane_meeting";
} // namespace pseudo

/// The parameters of exchange_in_team.
namespace exchange_operand {
enum : unsigned { kind, mask, value, size, alignment, function, fold, pick };
}

/// What happens once when a work-group meets. Places are offsets in the workspace.
struct meeting {
  Function* fold_function = nullptr;
  std::uint64_t size = 0; ///< of a value; 0 for a plain barrier
  std::uint64_t values = 0;
  std::uint64_t results = 0; ///< where the folded values must be copied, unless that is `values`
  std::uint64_t fold = 0;
};

/// Leaves only the pseudo-functions, gather_lanes, and exchange_in_team for sets of lanes.
/// `meetings[0]` will be the plain barrier.
refusal lower_collectives(const kernel& source, Function& whole, SmallVectorImpl<meeting>& meetings,
                          byte_layout& workspace);

/// Whether `value` is a call that the lanes of a sub-group must make side by side.
bool is_lane_collective(const Value* value);

} // namespace falx::cpu_passes
