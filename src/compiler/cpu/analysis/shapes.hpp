// How the values of an item function differ between the items that run it side by side.
//
//   %n = load i64, ptr %body                      ; uniform
//   %i = add i64 %x, %n                           ; stride 1
//   %p = getelementptr float, ptr %data, i64 %i   ; stride 4
//   %v = load float, ptr %p                       ; varying
#pragma once

#include "compiler/cpu/analysis/schedule.hpp"
#include "compiler/cpu/analysis/strides.hpp"

namespace falx::cpu_passes {

/// The stride of a value over the lanes; 0 if it is uniform, and nothing if it varies freely.
using shape = std::optional<std::int64_t>;

/// Which items run side by side.
struct lane_set {
  enum class layout {
    work_group, ///< all its items, in no particular order
    row,        ///< consecutive x
    sub_group   ///< consecutive `lane`, from 0
  };

  layout items;
  unsigned width = 0;
  /// The weakest premise that may be assumed of the ids and the kernel's arguments, and tested before the items run.
  premise trust = premise::none;
  bool long_rows = false; ///< a bound on a local id splits few of a row's vectors
  bool masked = false;    ///< only the `active` lanes run
};

/// Takes a function in canonical form that schedule::can_order.
class shape_analysis {
public:
  shape_analysis(Function& function, lane_set lanes);

  const lane_set& lanes() const { return m_lanes; }
  const schedule& order() const { return m_order; }

  shape of(const Value* value) const;
  bool is_uniform(const Value* value) const { return of(value) == 0; }
  bool diverges(const BasicBlock& block) const;
  bool is_masked(const BasicBlock* block) const {
    return m_lanes.masked || m_order.pending(block).any() || schedule::is_fatal(block);
  }

  /// Whether the items of a work-group may be in different rounds of a loop around `block` when they pass a barrier.
  bool is_in_uneven_loop(const BasicBlock* block) const;

  /// Whether `block` is entered only if an id equals a uniform value.
  bool has_one_lane(const BasicBlock& block) const;

  /// The instructions whose shapes rest on a premise. Their operands can be computed on entry.
  SmallVector<Instruction*, 4> assumptions() const;

  /// The shape that `value` has if the premises hold that would have to be tested where it is used.
  shape guess(const Value* value, unsigned depth = 0) const;

  /// The likely stride of a value for which no rule gives one, such as an index that a branch has moved. It holds only
  /// after a test of all lanes.
  shape hint(const Value* value) const { return m_hints.lookup(value); }

  /// The strides of the operands of `instruction` as `shape_of` gives them; nothing if one varies.
  static std::optional<SmallVector<std::int64_t, 4>> operand_strides(const Instruction& instruction,
                                                                     function_ref<shape(const Value*)> shape_of);

private:
  bool find_uneven_loops();
  void find_hints();
  shape find_hint(const Instruction& instruction) const;
  shape of_argument(const Argument& given) const;
  shape of_phi(const PHINode& phi) const;
  shape of_instruction(const Instruction& instruction) const;
  std::optional<stride_rule> rule_for(const Instruction& instruction) const;
  bool guards_a_loop(const Instruction& test) const;
  bool may_assume(const Instruction& instruction, premise needed) const;

  Function& m_function;
  lane_set m_lanes;
  schedule m_order;
  DenseMap<const Value*, shape> m_shapes;
  DenseMap<const Value*, shape> m_hints;
  DenseSet<const Value*> m_known_on_entry;
  DenseSet<const Instruction*> m_synchronized_reads;
  SmallPtrSet<const Loop*, 2> m_uneven_loops;
};

/// Gives `load` a hint, from the value that was kept there.
void set_hint(LoadInst& load, std::int64_t stride);

/// The room that each item's copy of a private variable takes.
std::uint64_t private_stride(const AllocaInst& variable);

/// Of all private variables of one item.
std::uint64_t private_bytes(Function& function);

} // namespace falx::cpu_passes
