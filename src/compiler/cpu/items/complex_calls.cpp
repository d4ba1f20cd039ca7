#include "compiler/cpu/items/complex_calls.hpp"

namespace falx::cpu_passes {
namespace {

/// A function that calls `helper`, and returns the two elements of its vector as a struct.
Function& with_struct_result(Function& helper) {
  const std::string name = (helper.getName() + ".pair").str();
  if (Function* known = helper.getParent()->getFunction(name)) return *known;
  Type* real = helper.getReturnType()->getScalarType();
  auto* type = FunctionType::get(StructType::get(real, real), helper.getFunctionType()->params(), false);
  Function& pair = *Function::Create(type, GlobalValue::InternalLinkage, name, helper.getParent());
  IRBuilder<> builder(BasicBlock::Create(pair.getContext(), "", &pair));
  Value* vector = builder.CreateCall(&helper, SmallVector<Value*, 4>(make_pointer_range(pair.args())));
  Value* result = PoisonValue::get(type->getReturnType());
  for (unsigned part = 0; part < 2; ++part)
    result = builder.CreateInsertValue(result, builder.CreateExtractElement(vector, part), part);
  builder.CreateRet(result);
  return pair;
}

void mark_as_pure(Function& function) {
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
}

void adopt_helper(CallInst& call) {
  mark_as_pure(*call.getCalledFunction());
  if (!call.getType()->isVectorTy()) return;
  Function& wrapper = with_struct_result(*call.getCalledFunction());
  mark_as_pure(wrapper);
  IRBuilder<> builder(&call);
  Value* pair = builder.CreateCall(&wrapper, SmallVector<Value*, 4>(call.args()));
  Value* vector = PoisonValue::get(call.getType());
  for (unsigned part = 0; part < 2; ++part)
    vector = builder.CreateInsertElement(vector, builder.CreateExtractValue(pair, part), part);
  call.replaceAllUsesWith(vector);
  call.eraseFromParent();
}

void adopt_absolute_value(CallInst& call) {
  IRBuilder<> builder(&call);
  SmallVector<Value*, 2> parts(call.args());
  if (Value* both = parts[0]; both->getType()->isVectorTy())
    parts = {builder.CreateExtractElement(both, std::uint64_t{0}), builder.CreateExtractElement(both, 1)};
  if (parts.size() != 2) return;
  CallInst* length = call_by_name(builder, call.getType()->isFloatTy() ? "hypotf" : "hypot", call.getType(), parts);
  length->setDoesNotAccessMemory();
  length->setDoesNotThrow();
  call.replaceAllUsesWith(length);
  call.eraseFromParent();
}

} // namespace

void adopt_complex_calls(Function& function) {
  for (CallInst* call : all<CallInst>(function)) {
    const Function* callee = call->getCalledFunction();
    if (callee == nullptr || call->getType()->isVoidTy() || call->isStrictFP()) continue;
    if (is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}, callee->getName()))
      adopt_helper(*call);
    else if (is_contained({"cabsf", "cabs"}, callee->getName()) && callee->isDeclaration())
      adopt_absolute_value(*call);
  }
}

} // namespace falx::cpu_passes
