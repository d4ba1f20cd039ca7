// Inlines all that a kernel calls, and cuts its ties to the thread's `this_item`, so that the ids are parameters.
//
//   before:  define void @item(ptr %body, i64 %x, ...)         define i32 @lane() {
//              %lane = call i32 @lane()                           %number = load i32, ptr @this_item
//                                                                 %lane = and i32 %number, 31
//   after:   define i1 @falx.item(ptr %body, ptr %state, ..., i64 %x, ..., i64 %linear, ...)
//              %number = trunc i64 %linear to i32
//              %lane = and i32 %number, 31
#include "compiler/cpu/items/complex_calls.hpp"
#include "compiler/cpu/items/counters.hpp"
#include "compiler/cpu/items/kernel.hpp"

#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::cpu_passes {
namespace {

/// Beyond this many instructions a kernel takes in only what it must, and beyond ten times as many it is refused.
constexpr unsigned inlining_budget = 4000;

bool is_this_item(const Value* value) {
  const auto* address = dyn_cast<IntrinsicInst>(value);
  return address != nullptr && address->getIntrinsicID() == Intrinsic::threadlocal_address &&
         address->getArgOperand(0)->getName() == symbol::this_item;
}

/// Knows which calls can stay calls: those that have no dealings with other items, and need not know which is running.
class call_sorter {
public:
  explicit call_sorter(const TargetLibraryInfo& library) : m_library(library) {}

  bool is_self_contained(const CallBase& call) {
    const Function* callee = call.getCalledFunction();
    if (callee == nullptr) return call.isInlineAsm();
    if (is_scheduler_call(&call) || is_this_item(&call) || call.doesNotReturn()) return false;
    if (callee->isDeclaration() || callee->isInterposable()) {
      LibFunc known{};
      return callee->isIntrinsic() || call.onlyAccessesArgMemory() || m_library.getLibFunc(*callee, known) ||
             callee->getName().starts_with("_ZN4falx6detail") || callee->getName().starts_with("_ZNK4falx6detail") ||
             callee->getName().starts_with("__ubsan_") || is_c_math(*callee);
    }
    if (const auto found = m_known.find(callee); found != m_known.end()) return found->second;
    // A cycle is self-contained until one of its members proves otherwise, and that voids what was assumed meanwhile.
    m_known[callee] = true;
    for (const BasicBlock& block : *callee)
      for (const Instruction& instruction : block)
        if (!is_self_contained(instruction)) {
          for (auto& entry : make_early_inc_range(m_known))
            if (entry.second) m_known.erase(entry.first);
          return m_known[callee] = false;
        }
    return true;
  }

private:
  bool is_self_contained(const Instruction& instruction) {
    if (const auto* call = dyn_cast<CallBase>(&instruction)) return is_self_contained(*call);
    // An item can wait for another only by a read whose result it uses, and the analyses must see each of those.
    return !(instruction.isAtomic() || instruction.isVolatile()) || instruction.use_empty();
  }

  /// The math functions of the C library that LLVM does not know.
  static bool is_c_math(const Function& callee) {
    static constexpr StringLiteral names[] = {"lgamma",    "lgammaf",    "lgamma_r", "lgammaf_r", "erfc",  "erfcf",
                                              "nextafter", "nextafterf", "llrint",   "llrintf",   "lrint", "lrintf"};
    return is_contained(names, callee.getName());
  }

  const TargetLibraryInfo& m_library;
  DenseMap<const Function*, bool> m_known;
};

/// Whether anything was inlined.
bool inline_callees(Function& whole, call_sorter& sorter, const TargetTransformInfo& target) {
  struct pending_call {
    CallBase* call;
    SmallVector<const Function*, 4> inside;
  };
  SmallVector<pending_call, 16> pending;
  for (CallBase* call : all<CallBase>(whole)) pending.push_back({call, {}});
  unsigned size = whole.getInstructionCount();
  bool changed = false;
  while (!pending.empty() && size < 10 * inlining_budget) {
    auto [call, inside] = pending.pop_back_val();
    Function* callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration() || callee->isInterposable() || call->doesNotReturn() ||
        !isInlineViable(*callee).isSuccess() || is_contained(inside, callee) || calls(call, symbol::take_turn) ||
        !target.areInlineCompatible(&whole, callee))
      continue;
    const unsigned added = callee->getInstructionCount();
    if ((call->isNoInline() || size + added > inlining_budget) && sorter.is_self_contained(*call)) continue;
    const Attribute site = call->getFnAttr(site_mark);
    const auto inner_calls = inline_call(*call);
    if (!inner_calls) continue;
    inside.push_back(callee);
    for (CallBase* inner : *inner_calls) {
      if (site.isValid() && inner->isConvergent()) inner->addFnAttr(site);
      pending.push_back({inner, inside});
    }
    size += added;
    changed = true;
  }
  return changed;
}

/// A call from a noexcept function that ends the program if it throws needs no second successor.
void drop_terminate_edges(Function& whole) {
  for (InvokeInst* invoke : all<InvokeInst>(whole))
    if (any_of(*invoke->getUnwindDest(),
               [](const Instruction& each) { return calls(&each, "__clang_call_terminate"); }))
      changeToCall(invoke)->setDoesNotThrow();
  removeUnreachableBlocks(whole);
}

/// Removes what holds for one item alone, and would be wrong once the code of many is interleaved.
void drop_item_facts(Function& whole) {
  for (Instruction* instruction : all(whole)) {
    instruction->dropDbgRecords();
    for (const unsigned kind : {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias, LLVMContext::MD_DIAssignID})
      instruction->setMetadata(kind, nullptr);
    if (isa<NoAliasScopeDeclInst, AssumeInst>(instruction) || instruction->isLifetimeStartOrEnd())
      instruction->eraseFromParent();
    else if (calls(instruction, symbol::keyed_memory))
      cast<CallBase>(instruction)->getCalledFunction()->setSpeculatable();
  }
}

refusal bind_this_item(const kernel& source, Function& whole) {
  for (Instruction* instruction : all(whole)) {
    if (!any_of(instruction->operands(), [](const Value* each) { return points_into(each, parameter::state); }) ||
        isa<GetElementPtrInst>(instruction))
      continue;
    if (!source.has_groups() || !isa<LoadInst, MemTransferInst>(instruction)) return "it uses the thread's own state";
    auto* load = dyn_cast<LoadInst>(instruction);
    if (load == nullptr) continue;
    const auto offset = offset_from(load->getPointerOperand(), parameter::state);
    IRBuilder<> builder(load);
    if (offset == offsetof(protocol::running_item, number))
      load->replaceAllUsesWith(builder.CreateTrunc(source.linear_id(whole), load->getType()));
    for (unsigned axis = 0; axis < 3; ++axis)
      if (offset == extent_offset(axis) && load->getType()->isIntegerTy(64))
        load->replaceAllUsesWith(load_extent(builder, source, argument(whole, parameter::state), axis));
  }
  return std::nullopt;
}

/// Errors and streams name the item through `this_item`.
void name_item_before(const kernel& source, CallBase& call) {
  IRBuilder<> builder(&call);
  const Function& whole = *call.getFunction();
  Value* own = this_item_address(builder);
  if (source.has_groups()) {
    builder.CreateStore(builder.CreateTrunc(source.linear_id(whole), builder.getInt32Ty()),
                        element_address(builder, own, offsetof(protocol::running_item, number)));
  } else {
    Value* field = element_address(builder, own, offsetof(protocol::running_item, range_item));
    builder.CreateStore(
        builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), field), argument(whole, parameter::x)), field);
  }
}

Function& wrap_item(const kernel& source, function_pool& pool) {
  LLVMContext& context = source.item->getContext();
  Function& whole = pool.create(item_function_type(context), "falx.item");
  const auto promise_constant = [&](parameter which, std::uint64_t bytes) {
    argument(whole, which)
        ->addAttrs(AttrBuilder(context)
                       .addAttribute(Attribute::NoAlias)
                       .addAttribute(Attribute::ReadOnly)
                       .addDereferenceableAttr(bytes));
  };
  promise_constant(parameter::body, source.item->getParamDereferenceableBytes(0));
  promise_constant(parameter::state, sizeof(protocol::running_item));
  promise_constant(parameter::inputs, 0);
  argument(whole, parameter::outputs)->addAttr(Attribute::NoAlias);
  const auto limit = [&](parameter which, std::uint64_t end) {
    argument(whole, which)
        ->addAttr(Attribute::get(context, Attribute::Range, ConstantRange(APInt(64, 0), APInt(64, end))));
  };
  for (const parameter id : {parameter::x, parameter::y, parameter::z, parameter::linear})
    if (source.has_groups()) limit(id, protocol::largest_work_group);
  limit(parameter::lane, source.sub_group_size);

  IRBuilder<> builder(&whole.getEntryBlock());
  locate_in_function(builder);
  SmallVector<Value*, 6> arguments;
  for (const parameter which :
       {parameter::body, parameter::x, parameter::y, parameter::z, parameter::uninitialized, parameter::zeroed})
    arguments.push_back(argument(whole, which));
  CallInst* call = builder.CreateCall(source.item, arguments);
  builder.CreateRet(builder.getTrue());
  inline_call(*call);
  return whole;
}

} // namespace

Value* this_item_address(IRBuilderBase& builder) {
  Module& module = *builder.GetInsertBlock()->getModule();
  GlobalVariable* variable =
      module.getOrInsertGlobal(symbol::this_item, ArrayType::get(builder.getInt8Ty(), sizeof(protocol::running_item)));
  variable->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  return builder.CreateThreadLocalAddress(variable);
}

Value* load_extent(IRBuilderBase& builder, const kernel& source, Value* state, unsigned axis) {
  if (axis >= source.group_dimensions) return builder.getInt64(1);
  LoadInst* extent = builder.CreateLoad(builder.getInt64Ty(), element_address(builder, state, extent_offset(axis)));
  extent->setMetadata(
      LLVMContext::MD_range,
      MDBuilder(builder.getContext()).createRange(APInt(64, 1), APInt(64, protocol::largest_work_group + 1)));
  return extent;
}

refusal flatten(const kernel& source, function_pool& pool, Function*& whole) {
  whole = &wrap_item(source, pool);
  call_sorter sorter(pool.library());
  // Optimising may turn a call through a pointer into a direct one.
  for (int round = 0; round < 3 && inline_callees(*whole, sorter, pool.target()); ++round) {
    settle_sub_group_size(*whole, source.sub_group_size);
    pool.run(pipeline::after_inlining, *whole);
  }
  drop_terminate_edges(*whole);
  drop_item_facts(*whole);
  adopt_complex_calls(*whole);
  narrow_counters(*whole);

  SmallVector<CallBase*, 4> calls_that_name_the_item;
  for (CallBase* call : all<CallBase>(*whole)) {
    if (!isa<CallInst>(call)) return "it handles exceptions";
    if (calls(call, symbol::take_turn)) return "it uses tangle groups";
    if (is_this_item(call)) {
      call->replaceAllUsesWith(argument(*whole, parameter::state));
      call->eraseFromParent();
    } else if (call->doesNotReturn()) {
      calls_that_name_the_item.push_back(call);
    } else if (is_scheduler_call(call)) {
      if (!source.has_groups()) return "it calls a group function";
    } else if (!sorter.is_self_contained(*call)) {
      const Function* callee = call->getCalledFunction();
      return callee == nullptr ? "it calls through a pointer"
                               : "it calls " + demangle(callee->getName()) + ", which cannot be inlined";
    } else if (source.has_groups() && has_hidden_effects(*call)) {
      calls_that_name_the_item.push_back(call);
    }
  }
  if (refusal why = bind_this_item(source, *whole)) return why;
  for (CallBase* call : calls_that_name_the_item) name_item_before(source, *call);
  for (AllocaInst* memory : all<AllocaInst>(*whole))
    if (!memory->isStaticAlloca()) return "it has an array of variable length";
  return std::nullopt;
}

} // namespace falx::cpu_passes
