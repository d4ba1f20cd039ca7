// The calls of __falx_cpu_compile: see pass_protocol.hpp.
//
//   before:  %run = call ptr @__falx_cpu_compile(ptr @item, ptr @loop, ptr @signature, i32 1, i32 0, i32 32)
//            call void %run(...)
//   after:   call void @loop.falx(...)          ; or @loop, if the passes leave the kernel alone
#include "compiler/cpu/items/kernel.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace falx::cpu_passes {
namespace {

constexpr StringLiteral sub_group_size_mark = "falx-sub-group-size";

SmallVector<CallBase*, 2> direct_calls(Function& callee) {
  SmallVector<CallBase*, 2> found;
  for (User* user : callee.users())
    if (auto* call = dyn_cast<CallBase>(user); call != nullptr && call->getCalledOperand() == &callee)
      found.push_back(call);
  return found;
}

} // namespace

bool is_scheduler_call(const Value* value) {
  return calls(value, symbol::barrier) || calls(value, symbol::exchange) || calls(value, symbol::gather);
}

std::string kernel::name() const {
  StringRef text;
  getConstantStringInfo(signature, text);
  text = text.split("Name = ").second.drop_back();
  const std::size_t lambda = text.find("(lambda at ");
  return (lambda == StringRef::npos ? text : text.slice(lambda, text.find(')', lambda) + 1)).str();
}

SmallVector<kernel, 4> find_kernels(Module& module) {
  SmallVector<kernel, 4> kernels;
  Function* marker = module.getFunction("__falx_cpu_compile");
  if (marker == nullptr) return kernels;
  marker->addFnAttr(Attribute::NoMerge); // so its arguments stay constants
  const auto markers = direct_calls(*marker);
  for (CallBase* call : reverse(markers)) { // LLVM lists the latest use first
    const auto number = [&](unsigned index) { return cast<ConstantInt>(call->getArgOperand(index))->getZExtValue(); };
    auto* item = cast<Function>(call->getArgOperand(0));
    auto* known = find_if(kernels, [&](const kernel& each) { return each.item == item; });
    if (known == kernels.end())
      known = &kernels.emplace_back(kernel{item,
                                           cast<Function>(call->getArgOperand(1)),
                                           call->getArgOperand(2),
                                           static_cast<unsigned>(number(3)),
                                           static_cast<protocol::item_freedom>(number(4)),
                                           static_cast<unsigned>(number(5)),
                                           {}});
    known->markers.push_back(cast<CallInst>(call));
  }
  return kernels;
}

void protect_barriers(Module& module) {
  SetVector<Function*> waiting;
  for (Function& function : module)
    if (any_of(function.users(), is_scheduler_call) && function.isDeclaration()) waiting.insert(&function);
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    waiting[next]->setConvergent();
    if (waiting[next]->getName().starts_with(symbol::take_turn)) waiting[next]->addFnAttr(Attribute::NoInline);
    waiting[next]->addFnAttr(Attribute::NoMerge);
    // Other items write through their copies of a __restrict pointer while this one waits. Falx's own are to constants.
    if (!waiting[next]->getName().starts_with("_ZN4falx6detail3cpu"))
      for (Argument& each : waiting[next]->args())
        if (!each.hasStructRetAttr()) each.removeAttr(Attribute::NoAlias);
    for (CallBase* call : direct_calls(*waiting[next])) waiting.insert(call->getFunction());
  }
}

void detach_item(const kernel& source) {
  for (CallBase* call : direct_calls(*source.item)) {
    call->removeFnAttr(Attribute::AlwaysInline);
    call->setIsNoInline();
  }
  if (!source.has_groups()) return;
  source.item->addFnAttr(sub_group_size_mark, std::to_string(source.sub_group_size));
  const ConstantRange local_ids(APInt(64, 0), APInt(64, protocol::largest_work_group));
  for (unsigned axis = 0; axis < 3; ++axis)
    source.item->addParamAttr(1 + axis, Attribute::get(source.item->getContext(), Attribute::Range, local_ids));
}

bool settle_sub_group_size(Function& function, unsigned size) {
  bool changed = false;
  for (CallInst* call : all<CallInst>(function)) {
    if (!calls(call, symbol::sub_group_size)) continue;
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), size));
    call->eraseFromParent();
    changed = true;
  }
  return changed;
}

bool settle_sub_group_size(Function& function) {
  const auto size = static_cast<unsigned>(function.getFnAttributeAsParsedInteger(sub_group_size_mark));
  return size != 0 && settle_sub_group_size(function, size);
}

void resolve(const kernel& source, Function& loop) {
  for (CallInst* marker : source.markers) {
    marker->replaceAllUsesWith(&loop);
    marker->eraseFromParent();
  }
  if (&loop != source.loop || loop.hasOptNone()) return;
  for (CallBase* call : direct_calls(*source.item)) inline_call(*call);
}

} // namespace falx::cpu_passes
