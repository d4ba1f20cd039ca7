#include "compiler/cpu/regions/group_function.hpp"

#include "compiler/cpu/regions/guard.hpp"
#include "compiler/cpu/regions/item_loops.hpp"

namespace falx::cpu_passes {
namespace {

class group_builder {
public:
  group_builder(const kernel& source, function_pool& pool, const group_program& program, Function& function)
      : m_source(source), m_pool(pool), m_program(program), m_function(function), m_builder(&function.getEntryBlock()),
        m_arguments(function.getContext()), m_may_lose_items(any_of(program.regions, [](const region& each) {
          return each.items_choose && is_contained(each.successors, protocol::no_region);
        })) {}

  refusal run(SmallVectorImpl<std::string>& remarks) {
    emit_entry();
    for (std::size_t index = 0; index <= m_program.regions.size(); ++index)
      m_starts.push_back(BasicBlock::Create(m_function.getContext(), "", &m_function));
    m_builder.CreateBr(m_starts.front());
    for (const auto [each, start] : zip(m_program.regions, m_starts)) {
      m_builder.SetInsertPoint(start);
      if (start != m_starts.front()) emit_compiler_barrier(m_builder);
      emit_fold(each.before);
      m_builder.CreateMemCpy(m_arguments[parameter::inputs], Align(16), m_arguments[parameter::outputs], Align(16),
                             m_program.outputs.size());
      const auto instructions = all(*each.code);
      if (any_of(instructions, is_lane_collective)) {
        if (refusal why = emit_sub_groups(*each.code)) return why;
        remarks.push_back(std::to_string(m_source.sub_group_size) + " lanes, by sub-group");
      } else if (any_of(instructions, [](const Instruction* one) { return has_item_effect(*one); })) {
        remarks.push_back(emit_rows(*each.code));
      } else {
        call_inline(m_builder, *each.code, m_arguments.values());
      }
      emit_choice(each);
    }
    m_builder.SetInsertPoint(m_starts.back());
    m_builder.CreateRetVoid();
    return std::nullopt;
  }

private:
  void emit_entry() {
    locate_in_function(m_builder);
    const auto variable = [&](std::uint64_t bytes) {
      AllocaInst* memory = m_builder.CreateAlloca(ArrayType::get(m_builder.getInt8Ty(), bytes));
      memory->setAlignment(Align(16));
      return memory;
    };
    m_arguments[parameter::body] = m_function.getArg(0);
    m_arguments[parameter::uninitialized] = m_function.getArg(1);
    m_arguments[parameter::zeroed] = m_function.getArg(2);
    m_arguments[parameter::inputs] = variable(m_program.outputs.size());
    m_arguments[parameter::outputs] = variable(m_program.outputs.size());
    m_arguments[parameter::state] = variable(sizeof(protocol::running_item));
    m_has_lost_items = variable(1);
    m_builder.CreateStore(m_builder.getFalse(), m_has_lost_items);
    m_builder.CreateMemCpy(m_arguments[parameter::state], Align(8), this_item_address(m_builder), Align(8),
                           sizeof(protocol::running_item));
    for (unsigned axis = 0; axis < 3; ++axis)
      m_extent[axis] = load_extent(m_builder, m_source, m_arguments[parameter::state], axis);
    m_size = m_builder.CreateNUWMul(m_builder.CreateNUWMul(m_extent[0], m_extent[1]), m_extent[2]);
    if (m_program.workspace.size() == 0 && m_program.frame_bytes == 0) return;
    Value* frames = m_builder.CreateNUWMul(m_size, m_builder.getInt64(m_program.frame_bytes));
    CallInst* memory = call_by_name(m_builder, "__falx_cpu_workspace", m_builder.getPtrTy(),
                                    m_builder.CreateNUWAdd(frames, m_builder.getInt64(m_program.workspace.size())));
    memory->addRetAttr(Attribute::NoAlias);
    memory->addRetAttr(Attribute::getWithAlignment(m_builder.getContext(), Align(protocol::workspace_alignment)));
    m_arguments[parameter::workspace] = m_builder.CreateInBoundsPtrAdd(memory, frames);
  }

  Value* in_workspace(std::uint64_t offset, Value* item = nullptr) {
    return element_address(m_builder, m_arguments[parameter::workspace], offset, item, 1);
  }

  Value* size_as_count() { return m_builder.CreateTrunc(m_size, m_builder.getInt32Ty()); }

  /// Items are lost only in a region in which all that are left make a choice, so the choices then tell who is left.
  Value* has_lost_items() {
    if (!m_may_lose_items) return m_builder.getFalse();
    return m_builder.CreateLoad(m_builder.getInt1Ty(), m_has_lost_items);
  }

  /// One i1 for `type` i8, or a vector of them.
  Value* are_live(Value* first_item, Type* type) {
    Value* choices = m_builder.CreateAlignedLoad(type, in_workspace(m_program.choices, first_item), Align(1));
    return m_builder.CreateICmpNE(m_builder.CreateFreeze(choices), ConstantInt::get(type, protocol::no_region));
  }

  void emit_fold(const collective& held) {
    if (held.fold_function != nullptr) {
      Value* values = in_workspace(held.values);
      Value* fold = in_workspace(held.fold);
      Value* is_incomplete = has_lost_items();
      emit_if(m_builder, m_builder.CreateNot(is_incomplete),
              [&] { m_builder.CreateCall(held.fold_function, {fold, values, size_as_count()}); });
      emit_if(m_builder, is_incomplete, [&] {
        call_by_name(m_builder, "__falx_cpu_fold_items", m_builder.getVoidTy(),
                     {in_workspace(m_program.choices), size_as_count(), values, m_builder.getInt64(held.size),
                      held.fold_function, fold});
      });
    }
    if (held.results != held.values)
      m_builder.CreateMemCpy(in_workspace(held.results), Align(1), in_workspace(held.values), Align(1),
                             m_builder.CreateMul(m_size, m_builder.getInt64(held.size)));
  }

  std::string emit_rows(Function& item) {
    const std::optional<guard> test = guard::find(item);
    item_row row{m_builder.getInt64(0), m_extent[0], nullptr};
    Function* busy = &item;
    if (test) {
      std::tie(row.begin, row.end) = test->emit_bounds(m_builder, m_arguments.values(), m_extent[0]);
      emit_idle_item(test->specialize(m_pool, false), row);
      busy = &test->specialize(m_pool, true);
    }
    const row_versions versions = test && test->admits_one_item() ? row_versions{{}, busy, "one item of a row"}
                                                                  : make_row_versions(m_source, m_pool, *busy);
    Value* is_incomplete = has_lost_items();
    row.vector_end = m_builder.CreateSelect(is_incomplete, m_builder.getInt64(0), row.end);
    const auto is_live = [&](Value* linear) {
      return m_builder.CreateOr(m_builder.CreateNot(is_incomplete), are_live(linear, m_builder.getInt8Ty()));
    };
    if (m_may_lose_items) row.is_live = is_live;

    item_arguments arguments = m_arguments;
    emit_repeat(m_builder, m_extent[2], 1, [&](Value* z) {
      emit_repeat(m_builder, m_extent[1], 1, [&](Value* y) {
        arguments[parameter::y] = y;
        arguments[parameter::z] = z;
        row.linear_origin =
            m_builder.CreateMul(m_builder.CreateAdd(m_builder.CreateMul(z, m_extent[1]), y), m_extent[0]);
        emit_row(m_builder, versions, arguments, row);
      });
    });
    return versions.remark + (test && !test->admits_one_item() ? ", within bounds" : "");
  }

  /// One idle item leaves the outputs for all. It runs first: a busy item may change what they are read from.
  void emit_idle_item(Function& idle, const item_row& busy) {
    Value* first_is_idle = m_builder.CreateIsNotNull(busy.begin);
    emit_if(m_builder, m_builder.CreateOr(first_is_idle, m_builder.CreateICmpULT(busy.end, m_extent[0])), [&] {
      item_arguments arguments = m_arguments;
      arguments[parameter::x] = arguments[parameter::linear] = m_builder.CreateSelect(
          first_is_idle, m_builder.getInt64(0), m_builder.CreateSub(m_extent[0], m_builder.getInt64(1)));
      call_inline(m_builder, idle, arguments.values());
    });
  }

  refusal emit_sub_groups(Function& item) {
    const unsigned width = m_source.sub_group_size;
    sub_group_versions versions;
    if (refusal why = make_sub_group_versions(m_source, m_pool, item, versions)) return why;
    emit_repeat(m_builder, m_size, width, [&](Value* first) {
      item_arguments arguments = m_arguments;
      arguments[parameter::linear] = arguments[parameter::x] = first;
      Value* active = active_lanes(first);
      arguments[parameter::active] = m_builder.CreateZExt(active, m_builder.getInt64Ty());
      if (m_source.group_dimensions > 1) {
        Value* row = m_builder.CreateUDiv(first, m_extent[0]);
        arguments[parameter::x] = m_builder.CreateURem(first, m_extent[0]);
        arguments[parameter::y] = m_builder.CreateURem(row, m_extent[1]);
        arguments[parameter::z] = m_builder.CreateUDiv(row, m_extent[1]);
      }
      BasicBlock* done = BasicBlock::Create(m_function.getContext(), "", &m_function);
      if (versions.complete != nullptr) {
        Value* is_complete = m_builder.CreateIsNull(m_builder.CreateNot(active));
        if (m_source.group_dimensions > 1)
          is_complete =
              m_builder.CreateAnd(is_complete, m_builder.CreateIsNull(m_builder.CreateAnd(m_extent[0], width - 1)));
        emit_if(m_builder, is_complete, [&] {
          BasicBlock* declined = BasicBlock::Create(m_function.getContext(), "", &m_function);
          m_builder.CreateCondBr(call_inline(m_builder, *versions.complete, arguments.values()), done, declined);
          m_builder.SetInsertPoint(declined);
        });
      }
      emit_if(m_builder, m_builder.CreateIsNotNull(active),
              [&] { call_inline(m_builder, *versions.any, arguments.values()); });
      m_builder.CreateBr(done);
      m_builder.SetInsertPoint(done);
    });
    return std::nullopt;
  }

  /// The live items of the sub-group that starts at `first`, as bits.
  Value* active_lanes(Value* first) {
    const unsigned width = m_source.sub_group_size;
    Value* absent = m_builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, m_builder.getInt64(width),
                                                    m_builder.CreateSub(m_size, first));
    Type* bits = m_builder.getIntNTy(width);
    Value* present = m_builder.CreateLShr(Constant::getAllOnesValue(bits), m_builder.CreateTrunc(absent, bits));
    if (!m_may_lose_items) return present;
    Value* live = are_live(first, FixedVectorType::get(m_builder.getInt8Ty(), width));
    return m_builder.CreateSelect(
        has_lost_items(), m_builder.CreateAnd(present, m_builder.CreateBitCast(live, present->getType())), present);
  }

  void emit_choice(const region& finished) {
    const auto start_of = [&](unsigned index) {
      return index == protocol::no_region ? m_starts.back() : m_starts[index];
    };
    if (finished.successors.size() <= 1) {
      m_builder.CreateBr(finished.successors.empty() ? m_starts.back() : start_of(finished.successors[0]));
      return;
    }
    Value* choice = nullptr;
    if (finished.items_choose) {
      Value* agreed = call_by_name(m_builder, "__falx_cpu_next_region", m_builder.getInt32Ty(),
                                   {in_workspace(m_program.choices), size_as_count(), m_source.signature});
      m_builder.CreateStore(m_builder.CreateIsNotNull(m_builder.CreateAnd(agreed, protocol::some_have_returned)),
                            m_has_lost_items);
      choice = m_builder.CreateTrunc(agreed, m_builder.getInt8Ty());
    } else {
      choice = m_builder.CreateLoad(m_builder.getInt8Ty(), m_arguments[parameter::outputs]);
    }
    SwitchInst* jump = m_builder.CreateSwitch(choice, start_of(finished.successors[0]));
    for (const unsigned index : drop_begin(finished.successors))
      jump->addCase(m_builder.getInt8(index), start_of(index));
  }

  const kernel& m_source;
  function_pool& m_pool;
  const group_program& m_program;
  Function& m_function;
  IRBuilder<> m_builder;
  item_arguments m_arguments;
  bool m_may_lose_items;
  Value* m_has_lost_items = nullptr;
  std::array<Value*, 3> m_extent{};
  Value* m_size = nullptr;
  SmallVector<BasicBlock*, 8> m_starts; ///< of each region, and of the return
};

} // namespace

refusal emit_group_function(const kernel& source, function_pool& pool, const group_program& program, Function& function,
                            SmallVectorImpl<std::string>& remarks) {
  return group_builder(source, pool, program, function).run(remarks);
}

} // namespace falx::cpu_passes
