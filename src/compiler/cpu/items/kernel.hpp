// Finds the kernels of a module, and brings one into a single item function.
#pragma once

#include "compiler/cpu/items/function_pool.hpp"

#include <falx/core/config.hpp>
#include <falx/target/cpu/pass_protocol.hpp>

namespace falx::cpu_passes {

namespace protocol = detail::cpu;

/// How the symbols of scheduler.hpp begin.
namespace symbol {
inline constexpr StringLiteral this_item = "_ZN4falx6detail3cpu9this_itemE";
inline constexpr StringLiteral barrier = "_ZN4falx6detail3cpu13wait_for_teamE";
inline constexpr StringLiteral exchange = "_ZN4falx6detail3cpu16exchange_in_teamE";
inline constexpr StringLiteral gather = "_ZN4falx6detail3cpu12gather_lanesE";
inline constexpr StringLiteral sub_group_size = "_ZN4falx6detail3cpu22running_sub_group_sizeE";
inline constexpr StringLiteral keyed_memory = "_ZN4falx6detail3cpu18keyed_local_memoryE";
/// In tangle.hpp. Lanes wait for each other in it from different places of the kernel, which lanes in lockstep cannot
/// do.
inline constexpr StringLiteral take_turn = "_ZN4falx6detail6target9take_turnE";
} // namespace symbol

/// An attribute of calls that wait. Those with one value are copies of one call of the source.
inline constexpr StringLiteral site_mark = "falx-site";

/// The calls of __falx_cpu_compile for one kernel, and their arguments.
struct kernel {
  Function* item;
  Function* loop;
  Value* signature;
  unsigned group_dimensions; ///< 0 for a kernel over a range
  protocol::item_freedom freedom;
  unsigned sub_group_size;
  SmallVector<CallInst*, 1> markers;

  bool has_groups() const { return group_dimensions != 0; }
  std::string name() const;

  /// The local linear id in an item function.
  Value* linear_id(const Function& function) const {
    return argument(function, group_dimensions == 1 ? parameter::x : parameter::linear);
  }
};

SmallVector<kernel, 4> find_kernels(Module& module);

/// Before the module is optimised: keeps the optimiser from copying or merging barriers, whose identity matters later,
/// and from moving accesses past them.
void protect_barriers(Module& module);

/// Before the module is optimised: keeps the item function apart from the loop, so that it is optimised only once.
void detach_item(const kernel& source);

/// Makes the sub-group size a constant in `function`, which only a kernel of that `size` runs. Whether it was asked
/// for.
bool settle_sub_group_size(Function& function, unsigned size);

/// The same if `function` is a detached item function, so that the optimiser knows the size as early as it can.
bool settle_sub_group_size(Function& function);

/// Puts `loop` in the place of the markers. If that is the kernel's own, it gets its item function back inline.
void resolve(const kernel& source, Function& loop);

/// Makes `whole` an item function that holds the entire kernel, and reads `this_item` only through its parameters.
refusal flatten(const kernel& source, function_pool& pool, Function*& whole);

/// The address of the calling thread's `this_item`.
Value* this_item_address(IRBuilderBase& builder);

/// Where `this_item` holds the work-group's extent along `axis`.
constexpr std::uint64_t extent_offset(unsigned axis) {
  return offsetof(protocol::running_item, place) + offsetof(protocol::group_place, local_range) +
         (axis * sizeof(std::size_t));
}

/// The work-group's extent along `axis`, from a copy of `this_item`.
Value* load_extent(IRBuilderBase& builder, const kernel& source, Value* state, unsigned axis);

bool is_scheduler_call(const Value* value);

} // namespace falx::cpu_passes
