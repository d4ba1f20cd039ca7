#include "compiler/cpu/widen/vector_math.hpp"

#include "compiler/cpu/host_code.hpp"
#include "compiler/cpu/items/function_pool.hpp"
#include "compiler/cpu/widen/inline_math.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/InjectTLIMappings.h>

namespace falx::cpu_passes {
namespace {

constexpr StringLiteral math_prefix = "falx.math.";

/// In libmvec since glibc 2.35. Its cbrtf is left out: that errs by more than the 2 ULP that SYCL allows.
constexpr StringLiteral unary_functions[] = {"acos",  "acosh", "asin", "asinh", "atan", "atanh", "cos", "cosh",
                                             "erf",   "erfc",  "exp",  "exp10", "exp2", "expm1", "log", "log10",
                                             "log1p", "log2",  "sin",  "sinh",  "tan",  "tanh"};
constexpr StringLiteral binary_functions[] = {"atan2", "hypot", "pow"};

/// Programs link with the C library that Falx is built with.
bool is_in_libmvec(StringRef name) {
  constexpr bool has_all = __GLIBC_PREREQ(2, 35);
  return has_all || is_contained({"cos", "exp", "log", "pow", "sin"}, name);
}

/// "sin" for a call of sin, sinf or llvm.sin; empty unless it is one of those above.
StringRef vector_function(const CallInst& call) {
  const Function* callee = call.getCalledFunction();
  Type* type = call.getType();
  if (callee == nullptr || !callee->isDeclaration() || call.isNoBuiltin() ||
      !(type->isFloatTy() || type->isDoubleTy()) ||
      any_of(call.args(), [&](const Value* each) { return each->getType() != type; }))
    return {};
  StringRef name = callee->getName();
  if (name.consume_front("llvm."))
    name = name.rsplit('.').first;
  else if (type->isFloatTy() && !name.consume_back("f"))
    return {};
  const bool known = call.arg_size() == 1 ? is_contained(unary_functions, name)
                                          : call.arg_size() == 2 && is_contained(binary_functions, name);
  return known ? name : StringRef();
}

Value* call_pure(IRBuilderBase& builder, const Twine& name, ArrayRef<Value*> arguments) {
  CallInst* call = call_by_name(builder, name.str(), arguments[0]->getType(), arguments);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

unsigned lane_count(const Value* value) {
  const auto* vector = dyn_cast<FixedVectorType>(value->getType());
  return vector != nullptr ? vector->getNumElements() : 1;
}

Value* call_pseudo_math(IRBuilderBase& builder, StringRef name, ArrayRef<Value*> arguments) {
  return call_pure(builder,
                   math_prefix + name + "." + Twine(lane_count(arguments[0])) + "x" +
                       Twine(arguments[0]->getType()->getScalarSizeInBits()),
                   arguments);
}

StringRef adopted_name(const CallInst& call) {
  return call.getCalledFunction()->getName().drop_front(math_prefix.size()).split('.').first;
}

/// Applies `function` to pieces of `arguments` that have `lanes` lanes.
Value* in_pieces(IRBuilderBase& builder, ArrayRef<Value*> arguments, unsigned lanes,
                 function_ref<Value*(ArrayRef<Value*>)> function) {
  const unsigned count = lane_count(arguments[0]);
  SmallVector<Value*, 4> results;
  for (unsigned first = 0; first < count; first += lanes) {
    SmallVector<int, 16> picks;
    for (unsigned lane = 0; lane < lanes; ++lane) picks.push_back(static_cast<int>((first + lane) % count));
    SmallVector<Value*, 2> pieces;
    for (Value* each : arguments)
      pieces.push_back(count == 1 ? builder.CreateVectorSplat(lanes, each) : builder.CreateShuffleVector(each, picks));
    results.push_back(function(pieces));
  }
  if (count == 1) return builder.CreateExtractElement(results[0], std::uint64_t{0});
  if (count <= lanes) return builder.CreateShuffleVector(results[0], createSequentialMask(0, count, 0));
  return concatenateVectors(builder, results);
}

Value* call_for_each_lane(IRBuilderBase& builder, CallInst& call, const std::string& name) {
  if (!call.getType()->isVectorTy()) return call_pure(builder, name, SmallVector<Value*, 2>(call.args()));
  Value* result = PoisonValue::get(call.getType());
  for (unsigned lane = 0; lane < lane_count(&call); ++lane) {
    SmallVector<Value*, 2> scalars;
    for (Value* each : call.args()) scalars.push_back(builder.CreateExtractElement(each, lane));
    result = builder.CreateInsertElement(result, call_pure(builder, name, scalars), lane);
  }
  return result;
}

Value* call_library(IRBuilderBase& builder, CallInst& call) {
  const std::string scalar = adopted_name(call).str() + (call.getType()->getScalarType()->isFloatTy() ? "f" : "");
  if (!is_in_libmvec(adopted_name(call))) return call_for_each_lane(builder, call, scalar);
  const unsigned bits = vector_bits(*call.getFunction());
  const unsigned lanes = bits / call.getType()->getScalarSizeInBits();
  // The names of the x86-64 vector function ABI.
  const std::string name = (Twine("_ZGV") + (bits == 512 ? "e" : (bits == 256 ? "d" : "b")) + "N" + Twine(lanes) +
                            std::string(call.arg_size(), 'v') + "_" + scalar)
                               .str();
  return in_pieces(builder, SmallVector<Value*, 2>(call.args()), lanes,
                   [&](ArrayRef<Value*> pieces) { return call_pure(builder, name, pieces); });
}

/// The result of `call`: `usual`, except in the `special` lanes, which are rare and get what `exact` emits.
Value* mend_lanes(CallInst& call, Value* usual, Value* special, function_ref<Value*(IRBuilderBase&)> exact) {
  IRBuilder<> builder(&call);
  BasicBlock* before = call.getParent();
  special = builder.CreateFreeze(special); // an inactive lane may hold poison
  Instruction* rare =
      SplitBlockAndInsertIfThen(lane_count(usual) == 1 ? special : builder.CreateOrReduce(special), &call, false,
                                MDBuilder(call.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(rare);
  Value* mended = builder.CreateSelect(special, exact(builder), usual);
  builder.SetInsertPoint(&call);
  PHINode* result = builder.CreatePHI(usual->getType(), 2);
  result->addIncoming(usual, before);
  result->addIncoming(mended, rare->getParent());
  return result;
}

Value* expand_function(CallInst& call, bool may_inline) {
  IRBuilder<> builder(&call);
  const auto made =
      may_inline ? emit_inline_math(builder, adopted_name(call), SmallVector<Value*, 2>(call.args())) : std::nullopt;
  if (!made) return call_library(builder, call);
  if (made->is_beyond == nullptr) return made->value;
  return mend_lanes(call, made->value, made->is_beyond, [&](IRBuilderBase& rare) { return call_library(rare, call); });
}

/// The processor's 12-bit estimate y, times the series of (1 - e)^-1/2 to its third term, where e = 1 - x y y.
/// That is within 1 ULP. For zero, infinite, negative and subnormal x, e is NaN or infinite, and a division takes
/// over.
Value* expand_rsqrt(CallInst& call) {
  IRBuilder<> builder(&call);
  Value* x = call.getArgOperand(0);
  const auto number = [&](double value) { return ConstantFP::get(x->getType(), value); };
  Value* y = in_pieces(builder, x, 8, [&](ArrayRef<Value*> piece) {
    return call_by_name(builder, "llvm.x86.avx.rsqrt.ps.256", piece[0]->getType(), piece);
  });
  Value* e = builder.CreateFMA(builder.CreateFNeg(builder.CreateFMul(x, y)), y, number(1));
  Value* refined = builder.CreateFMA(builder.CreateFMul(y, e), builder.CreateFMA(e, number(0.375), number(0.5)), y);
  Value* special = builder.CreateFCmpUGT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, e), number(1));
  return mend_lanes(call, refined, special, [&](IRBuilderBase& rare) {
    return rare.CreateFDiv(number(1), rare.CreateUnaryIntrinsic(Intrinsic::sqrt, x));
  });
}

void replace_instruction(Instruction& old, Value* replacement) {
  old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

} // namespace

unsigned vector_bits(const Function& function) {
  if (has_feature(function, "avx512dq")) return 512;
  return has_feature(function, "avx2") && has_feature(function, "fma") ? 256 : 128;
}

Value* scale_at_once(IRBuilderBase& builder, Value* x, Value* n) {
  const auto bits = std::min<unsigned>(512, x->getType()->getPrimitiveSizeInBits());
  if (bits < 256 || !has_feature(*builder.GetInsertBlock()->getParent(), "avx512vl")) return nullptr;
  const unsigned lanes = bits / x->getType()->getScalarSizeInBits();
  const std::string name = (Twine("llvm.x86.avx512.mask.scalef.") +
                            (x->getType()->getScalarType()->isFloatTy() ? "ps." : "pd.") + Twine(bits))
                               .str();
  return in_pieces(builder, {x, n}, lanes, [&](ArrayRef<Value*> pieces) {
    constexpr unsigned current_rounding = 4;
    Value* all_lanes = Constant::getAllOnesValue(builder.getIntNTy(std::max(lanes, 8U)));
    SmallVector<Value*, 5> arguments{pieces[0], pieces[1], pieces[0], all_lanes};
    if (bits == 512) arguments.push_back(builder.getInt32(current_rounding));
    return call_by_name(builder, name, pieces[0]->getType(), arguments);
  });
}

void offer_libmvec(Module& module, ArrayRef<Function*> functions) {
  const TargetLibraryInfoImpl library(module.getTargetTriple(), VectorLibrary::LIBMVEC);
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([&] { return TargetLibraryAnalysis(library); });
  for (Function* function : functions) {
    if (!function->hasFnAttribute(kernels_use_libmvec)) continue;
    InjectTLIMappings().run(*function, analyses);
    // LLVM's list is that of a recent glibc.
    for (CallInst* call : all<CallInst>(*function))
      if (const StringRef name = vector_function(*call); !name.empty() && !is_in_libmvec(name))
        call->removeFnAttr(VFABI::MappingsAttrName);
  }
}

void adopt_math(Function& function) {
  using namespace PatternMatch;
  if (!has_feature(function, "sse2") || !function.hasFnAttribute(kernels_use_libmvec)) return;
  const bool has_estimate = vector_bits(function) >= 256;
  const LoopInfo loops{DominatorTree(function)};
  for (Instruction* instruction : all(function)) {
    IRBuilder<> builder(instruction);
    Value* x = nullptr;
    if (auto* call = dyn_cast<CallInst>(instruction); call != nullptr && !vector_function(*call).empty())
      replace_instruction(*call,
                          call_pseudo_math(builder, vector_function(*call), SmallVector<Value*, 2>(call->args())));
    else if (has_estimate && instruction->getType()->isFloatTy() &&
             loops.getLoopFor(instruction->getParent()) != nullptr &&
             match(instruction, m_FDiv(m_FPOne(), m_Sqrt(m_Value(x)))))
      replace_instruction(*instruction, call_pseudo_math(builder, "rsqrt", x));
  }
}

bool is_adopted_math(const Value* value) { return calls(value, math_prefix); }

Value* call_adopted_math(IRBuilderBase& builder, const CallInst& scalar, ArrayRef<Value*> arguments) {
  return call_pseudo_math(builder, adopted_name(scalar), arguments);
}

bool expand_math(Function& function) {
  constexpr std::uint64_t most_inlined = 200; // registers of results; a limit on build time
  auto adopted = all<CallInst>(function);
  erase_if(adopted, std::not_fn(is_adopted_math));
  const unsigned bits = vector_bits(function);
  std::uint64_t registers = 0;
  for (const CallInst* call : adopted)
    registers += divideCeil(call->getType()->getPrimitiveSizeInBits().getFixedValue(), bits);
  const bool may_inline = bits >= 256 && registers <= most_inlined && !function.hasFnAttribute(Attribute::StrictFP);
  for (CallInst* call : adopted)
    replace_instruction(*call,
                        adopted_name(*call) == "rsqrt" ? expand_rsqrt(*call) : expand_function(*call, may_inline));
  return !adopted.empty();
}

} // namespace falx::cpu_passes
