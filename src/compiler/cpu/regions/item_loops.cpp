#include "compiler/cpu/regions/item_loops.hpp"

namespace falx::cpu_passes {
namespace {

BasicBlock* append_block(IRBuilderBase& builder) {
  return BasicBlock::Create(builder.getContext(), "", builder.GetInsertBlock()->getParent());
}

} // namespace

item_arguments::item_arguments(LLVMContext& context) {
  for (Type* type : item_function_type(context)->params()) m_values.push_back(Constant::getNullValue(type));
}

void emit_if(IRBuilderBase& builder, Value* condition, function_ref<void()> body) {
  BasicBlock* inside = append_block(builder);
  BasicBlock* after = append_block(builder);
  builder.CreateCondBr(condition, inside, after);
  builder.SetInsertPoint(inside);
  body();
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

void emit_repeat(IRBuilderBase& builder, Value* end, unsigned step, function_ref<void(Value*)> body) {
  if (end == builder.getInt64(1)) return body(builder.getInt64(0));
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* header = append_block(builder);
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
  index->addIncoming(builder.getInt64(0), before);
  body(index);
  Value* next = builder.CreateAdd(index, builder.getInt64(step), "", true, true);
  index->addIncoming(next, builder.GetInsertBlock());
  BasicBlock* after = append_block(builder);
  leave_loop_as_it_is(builder.CreateCondBr(builder.CreateICmpULT(next, end), header, after));
  builder.SetInsertPoint(after);
}

// while (x < end) {
//   while (the widest version fits and accepts) x += its width;
//   if (a narrower version fits and accepts) x += its width; else if (x < end) single(x++);
// }
void emit_row(IRBuilderBase& builder, const row_versions& versions, item_arguments arguments, const item_row& row) {
  BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  Value* counter = IRBuilder<>(&entry, entry.begin()).CreateAlloca(builder.getInt64Ty());
  const auto position = [&] { return builder.CreateLoad(builder.getInt64Ty(), counter); };
  const auto plus = [&](Value* x, unsigned count) { return builder.CreateNUWAdd(x, builder.getInt64(count)); };
  const auto locate = [&] {
    arguments[parameter::x] = position();
    arguments[parameter::linear] = builder.CreateAdd(row.linear_origin, arguments[parameter::x], "", true, true);
  };
  const auto go_on_if = [&](Value* condition, BasicBlock* otherwise) {
    BasicBlock* next = append_block(builder);
    builder.CreateCondBr(condition, next, otherwise);
    builder.SetInsertPoint(next);
  };
  const auto start = [&](BasicBlock* block) {
    builder.CreateBr(block);
    builder.SetInsertPoint(block);
    return block;
  };
  BasicBlock* done = append_block(builder);
  BasicBlock* latch = append_block(builder);
  builder.CreateStore(row.begin, counter);
  go_on_if(builder.CreateICmpULT(row.begin, row.end), done);
  BasicBlock* header = start(append_block(builder));

  for (const auto [index, version] : enumerate(versions.vectors)) {
    BasicBlock* declined = append_block(builder);
    const auto fits = [&, fewest = version.is_masked ? 2 : version.width] {
      return builder.CreateICmpULE(plus(position(), fewest), row.vector_end);
    };
    go_on_if(fits(), declined);
    BasicBlock* again = start(append_block(builder));
    locate();
    Value* count = builder.getInt64(version.width);
    if (version.is_masked) {
      count = builder.CreateBinaryIntrinsic(Intrinsic::umin, count, builder.CreateSub(row.vector_end, position()));
      arguments[parameter::active] = builder.CreateNot(builder.CreateShl(builder.getInt64(~std::uint64_t{0}), count));
    }
    go_on_if(call_inline(builder, *version.code, arguments.values()), declined);
    builder.CreateStore(builder.CreateNUWAdd(position(), count), counter);
    if (index == 0) {
      BasicBlock* drained = append_block(builder);
      leave_loop_as_it_is(builder.CreateCondBr(fits(), again, drained));
      builder.SetInsertPoint(drained);
      builder.CreateCondBr(builder.CreateICmpULT(position(), row.end), declined, done);
    } else {
      builder.CreateBr(latch);
    }
    builder.SetInsertPoint(declined);
  }

  locate();
  emit_if(builder, row.is_live ? row.is_live(arguments[parameter::linear]) : builder.getTrue(),
          [&] { call_inline(builder, *versions.single, arguments.values()); });
  builder.CreateStore(plus(position(), 1), counter);
  start(latch);
  BranchInst* back_edge = builder.CreateCondBr(builder.CreateICmpULT(position(), row.end), header, done);
  if (!versions.vectors.empty()) leave_loop_as_it_is(back_edge);
  builder.SetInsertPoint(done);
}

} // namespace falx::cpu_passes
