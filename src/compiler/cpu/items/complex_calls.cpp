#include "compiler/cpu/items/complex_calls.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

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

struct inline_quotient {
  Value* real;
  Value* imaginary;
  Value* needs_library;
};

/// (a + bi) / (c + di) in doubles, where no product of floats is rounded or out of range.
inline_quotient divide_floats(IRBuilder<>& builder, std::array<Value*, 4> parts) {
  for (Value*& part : parts) part = builder.CreateFPExt(part, builder.getDoubleTy());
  const auto [a, b, c, d] = parts;
  Value* norm = builder.CreateFAdd(builder.CreateFMul(c, c), builder.CreateFMul(d, d));
  Value* inverse = builder.CreateFDiv(ConstantFP::get(norm->getType(), 1), norm);
  const auto scaled = [&](Value* top) {
    return builder.CreateFPTrunc(builder.CreateFMul(top, inverse), builder.getFloatTy());
  };
  Value* real = scaled(builder.CreateFAdd(builder.CreateFMul(a, c), builder.CreateFMul(b, d)));
  Value* imaginary = scaled(builder.CreateFSub(builder.CreateFMul(b, c), builder.CreateFMul(a, d)));
  return {real, imaginary, builder.CreateFCmpUNO(real, imaginary)};
}

/// Smith's method, which is safe while each part is 0 or of a moderate size, and the divisor is not 0.
inline_quotient divide_doubles(IRBuilder<>& builder, const std::array<Value*, 4>& parts) {
  const auto size_of = [&](Value* x) { return builder.CreateUnaryIntrinsic(Intrinsic::fabs, x); };
  const auto number = [&](double x) { return ConstantFP::get(builder.getDoubleTy(), x); };
  const auto [a, b, c, d] = parts;
  Value* is_steep = builder.CreateFCmpOLT(size_of(c), size_of(d));
  Value* large = builder.CreateSelect(is_steep, d, c);
  Value* small = builder.CreateSelect(is_steep, c, d);
  Value* ratio = builder.CreateFDiv(small, large);
  // Where the terms cancel, only the library's own rounding gives its result, and AArch64's fuses them.
  const bool fuses = builder.GetInsertBlock()->getModule()->getTargetTriple().isAArch64();
  const auto scale_and_add = [&](Value* x, Value* y) {
    return fuses ? builder.CreateFMA(x, ratio, y) : builder.CreateFAdd(builder.CreateFMul(x, ratio), y);
  };
  Value* divisor = scale_and_add(small, large);
  Value* real = scale_and_add(builder.CreateSelect(is_steep, a, b), builder.CreateSelect(is_steep, b, a));
  Value* minus_a = builder.CreateFNeg(a);
  Value* imaginary =
      scale_and_add(builder.CreateSelect(is_steep, b, minus_a), builder.CreateSelect(is_steep, minus_a, b));

  Value* needs_library = builder.CreateFCmpOEQ(large, number(0));
  for (Value* part : parts) {
    Value* is_tiny = builder.CreateAnd(builder.CreateFCmpOLT(size_of(part), number(0x1p-250)),
                                       builder.CreateFCmpONE(part, number(0)));
    needs_library = builder.CreateOr({needs_library, is_tiny, builder.CreateFCmpUGT(size_of(part), number(0x1p250))});
  }
  return {builder.CreateFDiv(real, divisor), builder.CreateFDiv(imaginary, divisor), needs_library};
}

/// Leaves the call for zeros, infinities and extreme sizes.
void divide_inline(CallInst& call) {
  if (call.arg_size() != 4) return;
  IRBuilder<> builder(&call);
  const std::array parts{call.getArgOperand(0), call.getArgOperand(1), call.getArgOperand(2), call.getArgOperand(3)};
  const auto [real, imaginary, needs_library] =
      parts[0]->getType()->isFloatTy() ? divide_floats(builder, parts) : divide_doubles(builder, parts);
  BasicBlock* before = call.getParent();
  Instruction* rare = SplitBlockAndInsertIfThen(needs_library, call.getIterator(), false,
                                                MDBuilder(call.getContext()).createUnlikelyBranchWeights());
  BasicBlock* after = call.getParent();
  const SmallVector<Use*, 4> uses(make_pointer_range(call.uses()));
  IRBuilder<> later(call.getNextNode());
  call.moveBefore(rare->getIterator());
  builder.SetInsertPoint(rare);

  // A phi for each part, since vectors cannot hold a struct.
  const bool is_vector = call.getType()->isVectorTy();
  Value* result = PoisonValue::get(call.getType());
  for (unsigned part = 0; part < 2; ++part) {
    PHINode* either = PHINode::Create(real->getType(), 2, "", after->begin());
    either->addIncoming(part == 0 ? real : imaginary, before);
    either->addIncoming(is_vector ? builder.CreateExtractElement(&call, part) : builder.CreateExtractValue(&call, part),
                        call.getParent());
    result =
        is_vector ? later.CreateInsertElement(result, either, part) : later.CreateInsertValue(result, either, part);
  }
  for (Use* use : uses) use->set(result);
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
    if (is_contained({"__divsc3", "__divdc3"}, callee->getName())) divide_inline(*call);
    if (is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}, callee->getName()))
      adopt_helper(*call);
    else if (is_contained({"cabsf", "cabs"}, callee->getName()) && callee->isDeclaration())
      adopt_absolute_value(*call);
  }
}

} // namespace falx::cpu_passes
