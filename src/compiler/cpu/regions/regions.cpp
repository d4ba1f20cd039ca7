#include "compiler/cpu/regions/regions.hpp"

#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/items/private_arrays.hpp"
#include "compiler/cpu/regions/cuts.hpp"
#include "compiler/cpu/regions/recompute.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::cpu_passes {
namespace {

/// An array with room for the largest work-group would waste too much on a larger variable.
constexpr std::uint64_t largest_variable_in_an_array = 256;

/// The versions for a sub-group hold 64 copies of the private variables on the stack.
constexpr std::uint64_t most_private_bytes_on_the_stack = 4096;

/// Gives each element of `variable` an array of its own, if it can.
bool move_elements_to_workspace(const kernel& source, AllocaInst& variable, byte_layout& workspace) {
  if (!split_into_elements(variable)) return false;
  const std::uint64_t size = element_size(variable);
  const std::uint64_t first = workspace.add_per_item(size);
  spread_elements(variable, (workspace.size() - first) / size);
  for (std::uint64_t bytes = size; bytes < private_stride(variable); bytes += size) workspace.add_per_item(size);
  IRBuilder<> builder(&variable);
  const Function& whole = *variable.getFunction();
  variable.replaceAllUsesWith(
      element_address(builder, argument(whole, parameter::workspace), first, source.linear_id(whole), size));
  variable.eraseFromParent();
  return true;
}

refusal move_variables_to_workspace(const kernel& source, Function& whole, group_program& program) {
  auto variables = all<AllocaInst>(whole);
  erase_if(variables, [&](AllocaInst* variable) {
    return private_stride(*variable) <= largest_variable_in_an_array &&
           move_elements_to_workspace(source, *variable, program.workspace);
  });
  byte_layout frame;
  SmallVector<std::uint64_t, 16> offsets;
  for (const AllocaInst* variable : variables) {
    if (variable->getAlign() > protocol::workspace_alignment) return "a private variable is aligned too strictly";
    const std::uint64_t size = private_stride(*variable);
    offsets.push_back(size <= largest_variable_in_an_array ? program.workspace.add_per_item(size)
                                                           : frame.add(size, variable->getAlign()));
  }
  program.frame_bytes = alignTo(frame.size(), protocol::workspace_alignment);
  for (const auto [variable, offset] : zip(variables, offsets)) {
    IRBuilder<> builder(variable);
    Value* workspace = argument(whole, parameter::workspace);
    Value* item = source.linear_id(whole);
    const std::uint64_t size = private_stride(*variable);
    variable->replaceAllUsesWith(size <= largest_variable_in_an_array
                                     ? element_address(builder, workspace, offset, item, size)
                                     : element_address(builder, workspace, offset - program.frame_bytes,
                                                       builder.CreateNeg(item), program.frame_bytes));
    variable->eraseFromParent();
  }
  return std::nullopt;
}

class region_cutter {
public:
  region_cutter(const kernel& source, function_pool& pool, Function& whole, ArrayRef<cut> cuts, group_program& program)
      : m_source(source), m_pool(pool), m_whole(whole), m_cuts(cuts), m_program(program),
        m_shapes(whole, {lane_set::layout::work_group}), m_recomputation(whole, m_shapes, pool.target()),
        m_crossing(cuts.size()) {
    for (const auto [index, each] : enumerate(cuts)) m_cut_before[each.resume] = index;
    for (Instruction* value : all(whole)) find_crossings(*value);
  }

  /// The region that starts after a cut, or at the kernel's entry.
  region extract(std::optional<unsigned> start) {
    ValueToValueMapTy copies;
    region made;
    made.code = &m_pool.clone(m_whole, copies);
    for (const cut& each : m_cuts) cast<Instruction>(copies[&each.resume->front()])->eraseFromParent();
    const auto blocks = blocks_from(start ? m_cuts[*start].resume : &m_whole.getEntryBlock());
    end_at_cuts(made, blocks, copies);
    if (start) start_after_cut(*made.code, *start, blocks, copies);
    EliminateUnreachableBlocks(*made.code);
    m_pool.run(pipeline::tidy, *made.code);
    if (made.successors.size() > 1) let_items_choose_if_they_differ(made);
    return made;
  }

private:
  using block_set = SetVector<BasicBlock*>;

  struct spill_slot {
    bool is_uniform;
    std::uint64_t offset;
  };

  void find_crossings(Instruction& value) {
    block_set live_on_entry;
    const auto reach = [&](BasicBlock* block) {
      if (block != value.getParent()) live_on_entry.insert(block);
    };
    for (const Use& use : value.uses()) {
      const auto* phi = dyn_cast<PHINode>(use.getUser());
      reach(phi != nullptr ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
    }
    for (std::size_t next = 0; next < live_on_entry.size(); ++next) {
      BasicBlock* block = live_on_entry[next];
      if (const auto found = m_cut_before.find(block); found != m_cut_before.end()) add_crossing(value, found->second);
      for (BasicBlock* before : predecessors(block)) reach(before);
    }
  }

  void add_crossing(Instruction& value, unsigned cut_index) {
    if (!m_crossing[cut_index].insert(&value)) return;
    if (m_recomputation.recomputes(value)) {
      for (Value* operand : value.operands())
        if (auto* earlier = dyn_cast<Instruction>(operand)) add_crossing(*earlier, cut_index);
    } else if (!m_spill_slots.contains(&value)) {
      const bool is_uniform = m_shapes.is_uniform(&value);
      m_spill_slots[&value] = {is_uniform, is_uniform ? m_program.outputs.add(size_of(value), alignment_of(value))
                                                      : m_program.workspace.add_per_item(size_of(value))};
    }
  }

  std::uint64_t size_of(const Value& value) const { return m_whole.getDataLayout().getTypeAllocSize(value.getType()); }
  Align alignment_of(const Value& value) const {
    return std::min(m_whole.getDataLayout().getABITypeAlign(value.getType()), Align(16));
  }

  Value* address_of_slot(IRBuilderBase& builder, const Value& value, parameter if_uniform) const {
    assert(m_spill_slots.contains(&value));
    const Function& code = *builder.GetInsertBlock()->getParent();
    const spill_slot place = m_spill_slots.lookup(&value);
    if (place.is_uniform) return element_address(builder, argument(code, if_uniform), place.offset);
    return element_address(builder, argument(code, parameter::workspace), place.offset, m_source.linear_id(code),
                           size_of(value));
  }

  block_set blocks_from(BasicBlock* first) const {
    block_set blocks;
    blocks.insert(first);
    for (std::size_t next = 0; next < blocks.size(); ++next)
      for (BasicBlock* after : successors(blocks[next]))
        if (!m_cut_before.contains(after)) blocks.insert(after);
    return blocks;
  }

  void end_at_cuts(region& made, const block_set& blocks, ValueToValueMapTy& copies) {
    IRBuilder<> builder(BasicBlock::Create(m_whole.getContext(), "", made.code));
    PHINode* choice = builder.CreatePHI(builder.getInt8Ty(), 2);
    ReturnInst* leave = builder.CreateRet(builder.getTrue());
    for (BasicBlock* block : blocks) {
      const auto found = m_cut_before.find(block->getSingleSuccessor());
      const bool ends_at_cut = found != m_cut_before.end();
      if (!ends_at_cut && !isa<ReturnInst>(block->getTerminator())) continue;
      auto* copy = cast<BasicBlock>(copies[block]);
      copy->getTerminator()->eraseFromParent();
      builder.SetInsertPoint(copy);
      for (Instruction* value : ends_at_cut ? m_crossing[found->second].getArrayRef() : ArrayRef<Instruction*>())
        if (m_spill_slots.contains(value) && blocks.contains(value->getParent()))
          builder.CreateAlignedStore(builder.CreateZExtOrBitCast(copies[value], stored_type(value->getType())),
                                     address_of_slot(builder, *value, parameter::outputs), alignment_of(*value));
      builder.CreateBr(leave->getParent());
      const unsigned successor = ends_at_cut ? found->second + 1 : protocol::no_region;
      choice->addIncoming(builder.getInt8(successor), copy);
      if (!is_contained(made.successors, successor)) made.successors.push_back(successor);
    }
    assert(made.successors.size() <= m_cuts.size() + 1);
    builder.SetInsertPoint(leave);
    if (made.successors.size() > 1) builder.CreateStore(choice, argument(*made.code, parameter::outputs));
  }

  void start_after_cut(Function& code, unsigned start, const block_set& blocks, ValueToValueMapTy& copies) {
    BasicBlock* entry = BasicBlock::Create(code.getContext(), "", &code, &code.getEntryBlock());
    IRBuilder<> builder(BranchInst::Create(cast<BasicBlock>(copies[m_cuts[start].resume]), entry));
    locate_in_function(builder);
    const auto crossing = m_crossing[start].getArrayRef();
    const auto own =
        to_vector(map_range(crossing, [&](Instruction* value) { return cast<Instruction>(copies[value]); }));
    value_map restored;
    for (const auto [value, copy] : zip(crossing, own)) {
      if (!m_spill_slots.contains(value)) continue;
      LoadInst* load = builder.CreateAlignedLoad(
          stored_type(value->getType()), address_of_slot(builder, *value, parameter::inputs), alignment_of(*value));
      if (const shape stride = m_recomputation.likely_stride(*value)) set_hint(*load, *stride);
      restored[copy] = builder.CreateTruncOrBitCast(load, value->getType());
    }
    for (Instruction* copy : own) recompute(builder, copy, restored);
    for (const auto [value, copy] : zip(crossing, own)) {
      Value* earlier = restored[copy];
      if (!blocks.contains(value->getParent()))
        copy->replaceAllUsesWith(earlier);
      else if (!copy->use_empty()) // the region defines it anew, in a loop
        builder.CreateStore(earlier, DemoteRegToStack(*copy, false, entry->begin()));
    }
  }

  void let_items_choose_if_they_differ(region& made) {
    Function& code = *made.code;
    auto stores = all<StoreInst>(code);
    erase_if(stores, [](StoreInst* store) { return offset_from(store->getPointerOperand(), parameter::outputs) != 0; });
    m_pool.run(pipeline::canonical, code);
    if (schedule::can_order(code)) {
      const shape_analysis shapes(code, {lane_set::layout::work_group});
      if (all_of(stores, [&](StoreInst* store) {
            return shapes.is_uniform(store->getValueOperand()) && !shapes.is_masked(store->getParent());
          }))
        return;
    }
    made.items_choose = true;
    if (!std::exchange(m_has_choices, true)) m_program.choices = m_program.workspace.add_per_item(1);
    for (StoreInst* store : stores) {
      IRBuilder<> builder(store);
      store->setOperand(1, element_address(builder, argument(code, parameter::workspace), m_program.choices,
                                           m_source.linear_id(code), 1));
      store->setAlignment(Align(1));
    }
  }

  const kernel& m_source;
  function_pool& m_pool;
  Function& m_whole;
  ArrayRef<cut> m_cuts;
  group_program& m_program;
  shape_analysis m_shapes;
  recomputation_model m_recomputation;
  DenseMap<const BasicBlock*, unsigned> m_cut_before;
  /// For each cut, the values that are used after it, and those from which they are computed again.
  std::vector<SetVector<Instruction*>> m_crossing;
  DenseMap<const Value*, spill_slot> m_spill_slots;
  bool m_has_choices = false;
};

} // namespace

refusal cut_into_regions(const kernel& source, function_pool& pool, Function& whole, group_program& program) {
  program.outputs.add(1, Align(1)); // the next region
  SmallVector<collective, 4> collectives;
  if (refusal why = lower_collectives(source, whole, collectives, program.workspace)) return why;
  pool.run(pipeline::tidy, whole);
  SmallVector<cut, 8> cuts;
  if (refusal why = place_cuts(pool, whole, cuts)) return why;
  const bool overflows_the_stack =
      private_bytes(whole) > most_private_bytes_on_the_stack && any_of(all(whole), is_lane_collective);
  if (!cuts.empty() || overflows_the_stack)
    if (refusal why = move_variables_to_workspace(source, whole, program)) return why;
  if (cuts.empty()) {
    program.regions.push_back({&whole, {}, {protocol::no_region}});
    return std::nullopt;
  }
  region_cutter cutter(source, pool, whole, cuts, program);
  program.regions.push_back(cutter.extract(std::nullopt));
  for (const auto [index, each] : enumerate(cuts))
    program.regions.emplace_back(cutter.extract(index)).before = collectives[each.collective_index];
  return std::nullopt;
}

} // namespace falx::cpu_passes
