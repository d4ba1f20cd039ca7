// Rewrites an item function so that one call runs a vector of items.
//
//   before:  %p = getelementptr float, ptr %data, i64 %x      after:  %p = getelementptr float, ptr %data, i64 %x
//            %v = load float, ptr %p                                  %v = load <8 x float>, ptr %p
//            %negative = fcmp olt float %v, 0.0                       %mask = fcmp olt <8 x float> %v, zeroinitializer
//            br i1 %negative, label %clear, label %done               br <any of %mask>, label %clear, label %done
//   clear:   store float 0.0, ptr %p                                  call @llvm.masked.store(zeroinitializer, %p,
//   %mask)
#pragma once

#include "compiler/cpu/analysis/lockstep.hpp"
#include "compiler/cpu/analysis/records.hpp"
#include "compiler/cpu/items/function_pool.hpp"

namespace falx::cpu_passes {

/// A value with a stride is held as the scalar of its first lane, and any other as a vector. Values, masks and phis
/// pass between blocks through stack slots, which the optimiser promotes. A block runs only if it has an active lane.
class widener {
public:
  /// `function` must be in canonical form, and have no lockstep hazard.
  widener(Function& function, lane_set lanes, function_pool& pool);

  void run();

private:
  // Control flow: widen_flow.cpp
  void decline_unless_assumptions_hold();
  void emit_step(unsigned index);
  void emit_terminator(unsigned index);
  void emit_fatal_edge(const BasicBlock* from, const BasicBlock* to, Value* lanes);
  void send_lanes(const BasicBlock* from, const BasicBlock* to, Value* lanes);
  void go_on(unsigned from, ArrayRef<unsigned> sent_to, bool has_lanes);
  void clear_steps(const BitVector& steps);
  BasicBlock* guarded_entry(unsigned index);
  Value* load_mask(unsigned index);
  void store_mask(unsigned index, Value* lanes);

  // Values: widen_values.cpp
  void emit_block(const BasicBlock& block);
  void emit(const Instruction& instruction);
  Value* emit_vector_form(const Instruction& instruction);
  Value* emit_all_lanes_agree(Value* condition);
  Value* emit_division(const Instruction& division);
  Value* emit_intrinsic(const CallInst& call);
  /// Enters some operands' values for a lane. It also gets the block before the loop over the lanes.
  using operand_source = function_ref<void(Value*, BasicBlock&, value_map&)>;
  SmallVector<Value*, 4> lane_by_lane(ArrayRef<const Instruction*> run, operand_source give_operands = {});
  void define(const Instruction& original, Value* value);
  Value* held(Value* original);
  Value* as_vector(Value* original);
  Value* evenly_spaced(Value* first, std::int64_t stride);
  Value* moved_on(Value* value, Value* lanes, std::int64_t stride);
  Value* in_lane(Value* original, Value* lane, BasicBlock* before_loop = nullptr, unsigned depth = 0);
  Value* load_lane(Value* original, Value* lane, BasicBlock& before_loop);
  Type* held_type(const Value& original) const;
  Type* vector_of(Type* type) const;
  AllocaInst* new_slot(Type* type, MaybeAlign alignment = {});
  AllocaInst* slot_of(DenseMap<const Value*, AllocaInst*>& slots, const Value& original);
  Value* mask_bits(Value* lanes);
  Value* first_active_lane();
  bool has_all_lanes() const;
  Value* all_are_active();
  Value* choose(Value* condition, function_ref<Value*()> usual, function_ref<Value*()> otherwise);
  BasicBlock* new_block();

  // Loads and stores: widen_memory.cpp. For a store the result is null.
  std::size_t count_scattered_accesses() const;
  Value* emit_access(const Instruction& access);
  Value* access_strided(const Instruction& access, Value* first, std::int64_t stride);
  Value* access_contiguous(const Instruction& access, Value* first, bool backwards);
  Value* access_scattered(const Instruction& access, bool is_second_choice = false);
  bool has_gather_or_scatter(const Instruction& access) const;
  Value* or_spare(Value* addresses, Type* type, Align alignment);
  Value* shuffle_lane_buffer(const LoadInst& load);
  Value* first_lane_of_guess(Value* original, Value*& holds, premise& weakest);
  Value* first_lane_of_hint(Value* original, std::int64_t stride, Value*& holds);

  // Records: widen_records.cpp
  const record* record_of(const Instruction& access) const;
  void emit_record(const record& whole);

  // Atomic updates: widen_atomics.cpp
  Value* emit_joint_update(const AtomicRMWInst& update);
  void emit_joint_real_sum(const AtomicRMWInst& update, Value* address, Value* terms);

  // Sub-group collectives: widen_collectives.cpp
  Value* emit_collective(const CallInst& call);
  /// The running lanes, as libfalx takes them.
  Value* active_bits();
  void emit_fold(const CallInst& barrier);
  void emit_team_exchange(const CallInst& call);

  Function& m_function;
  const TargetTransformInfo& m_target;
  shape_analysis m_shapes;
  record_analysis m_records;
  unsigned m_width;
  std::size_t m_scattered_accesses;
  bool m_saves_code; ///< scattered accesses are gathers, scatters or loops over the lanes, and not a copy for each
  IRBuilder<> m_builder;

  BasicBlock* m_entry = nullptr;
  Value* m_entry_mask = nullptr;
  Value* m_mask = nullptr; ///< of the block being emitted
  SmallVector<BasicBlock*, 16> m_bodies;
  SmallVector<BasicBlock*, 16> m_guards;
  SmallVector<AllocaInst*, 16> m_mask_slots;

  value_map m_everywhere; ///< constants and private variables
  value_map m_in_this_block;
  DenseMap<const Value*, AllocaInst*> m_slots;
  DenseMap<const Value*, AllocaInst*> m_arriving;    ///< what the edges leave for each phi
  DenseMap<const Value*, AllocaInst*> m_lane_arrays; ///< of the loop over lanes that is being emitted
  DenseSet<const Value*> m_read_from_slot;
};

} // namespace falx::cpu_passes
