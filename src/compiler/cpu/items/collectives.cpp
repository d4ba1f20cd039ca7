#include "compiler/cpu/items/collectives.hpp"

#include <llvm/Analysis/CFG.h>

namespace falx::cpu_passes {
namespace {

/// The constant arguments of a call of exchange_in_team.
struct exchange_call {
  CallInst* call;
  std::uint64_t size;
  Align alignment;
  Function* fold_function; ///< null if it does nothing
  AllocaInst* fold;

  std::uint64_t fold_size() const { return *fold->getAllocationSize(fold->getDataLayout()); }
};

std::optional<exchange_call> read_exchange(CallInst& call) {
  auto* size = dyn_cast<ConstantInt>(call.getArgOperand(exchange_operand::size));
  auto* alignment = dyn_cast<ConstantInt>(call.getArgOperand(exchange_operand::alignment));
  auto* function = dyn_cast<Function>(call.getArgOperand(exchange_operand::function));
  auto* fold = dyn_cast<AllocaInst>(call.getArgOperand(exchange_operand::fold));
  if (size == nullptr || alignment == nullptr || function == nullptr || fold == nullptr ||
      std::max(Align(alignment->getZExtValue()), fold->getAlign()) > protocol::workspace_alignment)
    return std::nullopt;
  const bool is_empty = !function->isDeclaration() && isa<ReturnInst>(function->front().front());
  return exchange_call{&call, size->getZExtValue(), Align(alignment->getZExtValue()), is_empty ? nullptr : function,
                       fold};
}

CallInst* call_pseudo(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  CallInst* call = call_by_name(builder, name, result, arguments);
  for (const auto attribute : {Attribute::Convergent, Attribute::NoMerge, Attribute::NoUnwind})
    call->getCalledFunction()->addFnAttr(attribute);
  return call;
}

void emit_group_barrier(IRBuilderBase& builder, std::size_t index) {
  call_pseudo(builder, pseudo::group_barrier, builder.getVoidTy(), builder.getInt32(index));
}

void emit_lane_barrier(IRBuilderBase& builder, const CallInst& original, protocol::team_kind team) {
  Value* members =
      team == protocol::team_kind::lanes ? original.getArgOperand(exchange_operand::mask) : builder.getInt64(~0ULL);
  CallInst* barrier = call_pseudo(builder, pseudo::lane_barrier, builder.getVoidTy(), members);
  if (original.hasFnAttr(site_mark)) barrier->addFnAttr(original.getFnAttr(site_mark));
}

void emit_lane_fold(IRBuilderBase& builder, Value* values, std::uint64_t size = 0, Value* function = nullptr,
                    Value* fold = nullptr) {
  const auto or_null = [&](Value* pointer) {
    return pointer != nullptr ? pointer : ConstantPointerNull::get(builder.getPtrTy());
  };
  call_pseudo(builder, pseudo::lane_fold, builder.getVoidTy(),
              {values, builder.getInt64(size), or_null(function), or_null(fold)});
}

/// Copies the caller's value to its place among `values`, and the state of its fold to `fold`.
void contribute(IRBuilderBase& builder, const exchange_call& exchange, Value* values, Value* rank, Value* fold) {
  builder.CreateMemCpy(element_address(builder, values, 0, rank, exchange.size), exchange.alignment,
                       exchange.call->getArgOperand(exchange_operand::value), exchange.alignment, exchange.size);
  if (exchange.fold_function == nullptr) return;
  const Align alignment = exchange.fold->getAlign();
  builder.CreateMemCpy(fold, alignment, exchange.fold, alignment, exchange.fold_size());
}

/// Copies the caller's pick of the `count` results back to its value.
void collect(IRBuilderBase& builder, const exchange_call& exchange, Value* results, std::uint64_t count) {
  assert(isPowerOf2_64(count)); // a pick of no member gives an unspecified value, but must stay inside the array
  Value* pick = builder.CreateZExt(exchange.call->getArgOperand(exchange_operand::pick), builder.getInt64Ty());
  builder.CreateMemCpy(exchange.call->getArgOperand(exchange_operand::value), exchange.alignment,
                       element_address(builder, results, 0, builder.CreateAnd(pick, count - 1), exchange.size),
                       exchange.alignment, exchange.size);
}

bool may_run_again(BasicBlock* block) {
  SmallVector<BasicBlock*, 2> after(successors(block));
  return !after.empty() && isPotentiallyReachableFromMany(after, block, nullptr);
}

void lower_for_group(const exchange_call& exchange, Value* linear_id, SmallVectorImpl<collective>& collectives,
                     byte_layout& layout) {
  collective made{exchange.fold_function, exchange.size, layout.add_per_item(exchange.size)};
  // In a loop, one item may contribute again before the next has collected.
  made.results = may_run_again(exchange.call->getParent()) ? layout.add_per_item(exchange.size) : made.values;
  made.fold = layout.add(exchange.fold_size(), exchange.fold->getAlign());

  IRBuilder<> builder(exchange.call);
  const auto at = [&](std::uint64_t offset) {
    return element_address(builder, argument(*exchange.call->getFunction(), parameter::workspace), offset);
  };
  contribute(builder, exchange, at(made.values), linear_id, at(made.fold));
  emit_group_barrier(builder, collectives.size());
  collect(builder, exchange, at(made.results), protocol::largest_work_group);
  collectives.push_back(made);
}

void lower_for_sub_group(const exchange_call& exchange, Value* linear_id, unsigned width) {
  IRBuilder<> builder(exchange.call);
  const auto buffer = [&](std::uint64_t bytes, Align alignment) {
    return call_pseudo(builder, pseudo::lane_buffer, builder.getPtrTy(),
                       {builder.getInt64(bytes), builder.getInt64(alignment.value())});
  };
  Value* values = buffer(exchange.size * width, exchange.alignment);
  Value* fold = exchange.fold_function != nullptr ? buffer(exchange.fold_size(), exchange.fold->getAlign()) : nullptr;
  contribute(builder, exchange, values, builder.CreateAnd(linear_id, width - 1), fold);
  emit_lane_fold(builder, values, exchange.size, exchange.fold_function, fold);
  collect(builder, exchange, values, width);
  emit_lane_fold(builder, values);
}

} // namespace

refusal lower_collectives(const kernel& source, Function& whole, SmallVectorImpl<collective>& collectives,
                          byte_layout& workspace) {
  collectives.emplace_back();
  for (CallInst* call : all<CallInst>(whole)) {
    const bool is_barrier = calls(call, symbol::barrier);
    if (!is_barrier && !calls(call, symbol::exchange)) continue;
    const auto* kind = dyn_cast<ConstantInt>(call->getArgOperand(exchange_operand::kind));
    const auto exchange = is_barrier ? std::nullopt : read_exchange(*call);
    if (kind == nullptr || (!is_barrier && !exchange)) return "the kind of a collective is not known at compile time";

    auto team = static_cast<protocol::team_kind>(kind->getZExtValue());
    const auto* mask = dyn_cast<ConstantInt>(call->getArgOperand(exchange_operand::mask));
    if (team == protocol::team_kind::lanes && mask != nullptr && mask->getValue().countr_one() >= source.sub_group_size)
      team = protocol::team_kind::sub_group; // a chunk of the sub-group's size
    IRBuilder<> builder(call);
    const bool is_for_group = team == protocol::team_kind::work_group;
    if (!is_for_group) emit_lane_barrier(builder, *call, team);
    if (is_for_group && exchange)
      lower_for_group(*exchange, source.linear_id(whole), collectives, workspace);
    else if (is_for_group)
      emit_group_barrier(builder, 0);
    else if (exchange && team == protocol::team_kind::sub_group)
      lower_for_sub_group(*exchange, source.linear_id(whole), source.sub_group_size);
    else if (exchange)
      continue;
    call->eraseFromParent();
  }
  return std::nullopt;
}

bool is_lane_collective(const Value* value) {
  return calls(value, pseudo::lane_barrier) || calls(value, pseudo::lane_fold) || calls(value, pseudo::lane_buffer) ||
         is_scheduler_call(value);
}

} // namespace falx::cpu_passes
