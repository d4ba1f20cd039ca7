// Turns the scheduler's calls into plain stores and loads around a barrier, at which the fold runs once for all items.
//
//   before:  call @exchange_in_team(work_group, ptr %value, i64 4, @sum, ptr %fold, i32 %pick)
//   after:   store %value -> workspace.values[linear id]
//            call @falx.group_barrier(i32 1)              ; collective 1 runs @sum over workspace.values
//            load workspace.results[%pick] -> %value
#pragma once

#include "compiler/cpu/items/kernel.hpp"

namespace falx::cpu_passes {

/// The pseudo-functions that stand in an item function until it is cut or widened.
namespace pseudo {
/// void(i32 index of a collective): a work-group barrier.
inline constexpr StringLiteral group_barrier = "falx.group_barrier";
/// ptr(i64 bytes, i64 alignment): memory that the lanes of a sub-group share, for the length of one collective.
inline constexpr StringLiteral lane_buffer = "falx.lane_buffer";
/// void(i64 mask of the members): every barrier and collective within a sub-group begins with this.
inline constexpr StringLiteral lane_barrier = "falx.lane_barrier";
/// void(ptr values, i64 size, ptr fold_function or null, ptr fold): all lanes have written `values`, or have read them.
inline constexpr StringLiteral lane_fold = "falx.lane_fold";
} // namespace pseudo

/// The parameters of exchange_in_team.
namespace exchange_operand {
enum : unsigned { kind, mask, value, size, alignment, function, fold, pick };
}

/// What happens once at a barrier of a work-group. Places are offsets in the workspace.
struct collective {
  Function* fold_function = nullptr;
  std::uint64_t size = 0; ///< of a value; 0 for a plain barrier
  std::uint64_t values = 0;
  std::uint64_t results = 0; ///< where the folded values must be copied, unless that is `values`
  std::uint64_t fold = 0;
};

/// Leaves only the pseudo-functions, gather_lanes, and exchange_in_team for sets of lanes.
/// `collectives[0]` will be the plain barrier.
refusal lower_collectives(const kernel& source, Function& whole, SmallVectorImpl<collective>& collectives,
                          byte_layout& workspace);

/// Whether `value` is a call that the lanes of a sub-group must make side by side.
bool is_lane_collective(const Value* value);

} // namespace falx::cpu_passes
