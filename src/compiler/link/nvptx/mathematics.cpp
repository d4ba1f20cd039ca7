// Mathematical functions stay calls while LLVM simplifies, and become libdevice's code afterwards. So it can fold
// constants, turn pow(x, 2) into a product, and merge and hoist calls; none of which it can do with their bodies.
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::detail::device_link {
namespace {

/// The intrinsic that a function of libdevice implements, if there is one.
llvm::Intrinsic::ID intrinsic_for(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  if (!name.consume_front("__nv_") || (function.getReturnType()->isFloatTy() && !name.consume_back("f")) ||
      !llvm::is_contained({"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2",
                           "exp10", "log", "log2", "log10", "pow"},
                          name))
    return llvm::Intrinsic::not_intrinsic;
  return llvm::Intrinsic::lookupIntrinsicID(("llvm." + name).str());
}

bool is_pure(const llvm::Function& function) {
  const auto is_number = [](const llvm::Type* type) { return type->isFloatingPointTy() || type->isIntegerTy(); };
  return function.getName().starts_with("__nv_") && function.getReturnType()->isFloatingPointTy() &&
         llvm::all_of(function.getFunctionType()->params(), is_number);
}

/// The C name of an operation that the back end cannot select or only approximates; otherwise empty.
llvm::StringRef library_operation(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FRem) return "fmod";
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call == nullptr) return {};
  static constexpr llvm::StringRef names[] = {"sin",    "cos",    "tan",     "asin",  "acos",  "atan",  "atan2",
                                              "sinh",   "cosh",   "tanh",    "exp",   "exp2",  "exp10", "log",
                                              "log2",   "log10",  "pow",     "powi",  "ldexp", "frexp", "modf",
                                              "sincos", "lround", "llround", "lrint", "llrint"};
  const llvm::StringRef name = llvm::Intrinsic::getBaseName(call->getIntrinsicID()).substr(sizeof("llvm"));
  if (!llvm::is_contained(names, name)) return {};
  return name == "lround" ? "llround" : name == "lrint" ? "llrint" : name;
}

/// Builds the replacement of one instruction.
class libdevice_call {
public:
  libdevice_call(llvm::Instruction& original, llvm::StringRef name)
      : m_builder(&original), m_name(name),
        m_approximate(
            llvm::isa<llvm::FPMathOperator>(original) && original.hasApproxFunc() &&
            llvm::is_contained({"sin", "cos", "tan", "exp", "exp10", "log", "log2", "log10", "pow", "sincos"}, name)) {}

  llvm::Value* build(llvm::Type* result, llvm::SmallVector<llvm::Value*, 3> operands) {
    if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(result)) return build_vector(vector, operands);

    // libdevice has float and double alone.
    for (llvm::Value*& operand : operands)
      if (operand->getType()->is16bitFPTy()) operand = m_builder.CreateFPExt(operand, m_builder.getFloatTy());
    if (auto* pair = llvm::dyn_cast<llvm::StructType>(result)) return build_pair(pair, operands[0]);
    if (m_approximate && m_name == "pow" && operands[0]->getType()->isFloatTy())
      return narrow(build_fast_power(operands[0], operands[1]), result);
    return narrow(call(result->isIntegerTy() ? m_builder.getInt64Ty() : operands[0]->getType(), operands), result);
  }

private:
  llvm::Value* build_vector(llvm::FixedVectorType* type, llvm::ArrayRef<llvm::Value*> operands) {
    llvm::Value* whole = llvm::PoisonValue::get(type);
    for (unsigned lane = 0; lane < type->getNumElements(); ++lane) {
      llvm::SmallVector<llvm::Value*, 3> parts;
      for (llvm::Value* operand : operands)
        parts.push_back(operand->getType()->isVectorTy() ? m_builder.CreateExtractElement(operand, lane) : operand);
      whole = m_builder.CreateInsertElement(whole, build(type->getElementType(), parts), lane);
    }
    return whole;
  }

  /// frexp and modf give their second result through a pointer, and sincos gives both so.
  llvm::Value* build_pair(llvm::StructType* type, llvm::Value* operand) {
    llvm::Type* real = operand->getType();
    llvm::Type* second_type = m_name == "frexp" ? m_builder.getInt32Ty() : real;
    llvm::IRBuilder<> entry(&m_builder.GetInsertBlock()->getParent()->front().front());
    llvm::Value* second = entry.CreateAlloca(second_type);
    llvm::Value* first = nullptr;
    if (m_name == "sincos") {
      llvm::Value* sine = entry.CreateAlloca(real);
      call(m_builder.getVoidTy(), {operand, sine, second});
      first = m_builder.CreateLoad(real, sine);
    } else {
      first = call(real, {operand, second});
    }
    llvm::Value* pair =
        m_builder.CreateInsertValue(llvm::PoisonValue::get(type), narrow(first, type->getElementType(0)), 0);
    return m_builder.CreateInsertValue(pair, narrow(m_builder.CreateLoad(second_type, second), type->getElementType(1)),
                                       1);
  }

  /// libdevice's is exp2(y * log2(x)), which has no value for a negative base, nor for 0 to the power of 0.
  llvm::Value* build_fast_power(llvm::Value* base, llvm::Value* exponent) {
    llvm::IRBuilder<>& b = m_builder;
    const auto number = [&](double value) { return llvm::ConstantFP::get(base->getType(), value); };
    const auto is_whole = [&](llvm::Value* x) {
      return b.CreateFCmpOEQ(b.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, x), x);
    };
    llvm::Value* is_negative = b.CreateFCmpOLT(base, number(0));
    llvm::Value* flips = b.CreateAnd(is_negative, is_whole(exponent));
    llvm::Value* power = call(base->getType(), {b.CreateSelect(flips, b.CreateFNeg(base), base), exponent});
    llvm::Value* is_odd = b.CreateNot(is_whole(b.CreateFMul(exponent, number(0.5))));
    power = b.CreateSelect(b.CreateAnd(flips, is_odd), b.CreateFNeg(power), power);
    return b.CreateSelect(b.CreateFCmpOEQ(exponent, number(0)), number(1), power);
  }

  llvm::Value* narrow(llvm::Value* value, llvm::Type* type) {
    return type->isIntegerTy() ? m_builder.CreateSExtOrTrunc(value, type) : m_builder.CreateFPTrunc(value, type);
  }

  llvm::Value* call(llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands) {
    const bool single = operands[0]->getType()->isFloatTy();
    const std::string name = ((single && m_approximate ? "__nv_fast_" : "__nv_") + m_name + (single ? "f" : "")).str();
    llvm::SmallVector<llvm::Type*, 3> types;
    for (llvm::Value* operand : operands) types.push_back(operand->getType());
    llvm::Module& module = *m_builder.GetInsertBlock()->getModule();
    return m_builder.CreateCall(module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)),
                                operands);
  }

  llvm::IRBuilder<> m_builder;
  llvm::StringRef m_name;
  bool m_approximate;
};

/// The sine and the cosine of one angle share its reduction, which is most of their work.
void join_sines_and_cosines(llvm::BasicBlock& block) {
  llvm::DenseMap<llvm::Value*, llvm::IntrinsicInst*> earlier;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call == nullptr || call->getType()->isVectorTy() ||
        !llvm::is_contained({llvm::Intrinsic::sin, llvm::Intrinsic::cos}, call->getIntrinsicID()) ||
        (call->hasApproxFunc() && !call->getType()->isDoubleTy())) // each of those is one instruction
      continue;
    llvm::Value* angle = call->getArgOperand(0);
    llvm::IntrinsicInst* other = std::exchange(earlier[angle], call);
    if (other == nullptr || other->getIntrinsicID() == call->getIntrinsicID()) continue;
    earlier.erase(angle);
    llvm::IRBuilder<> builder(other);
    llvm::Value* both = builder.CreateIntrinsic(llvm::Intrinsic::sincos, {angle->getType()}, {angle});
    llvm::Value* results[] = {builder.CreateExtractValue(both, 0), builder.CreateExtractValue(both, 1)};
    for (llvm::IntrinsicInst* each : {other, call}) {
      each->replaceAllUsesWith(results[each->getIntrinsicID() == llvm::Intrinsic::sin ? 0 : 1]);
      each->eraseFromParent();
    }
  }
}

void replace_operations(llvm::Function& function) {
  llvm::for_each(function, join_sines_and_cosines);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const llvm::StringRef name = library_operation(instruction);
    if (name.empty()) continue;
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::SmallVector<llvm::Value*, 3> operands(call != nullptr ? call->args()
                                                                      : std::as_const(instruction).operands());
    instruction.replaceAllUsesWith(libdevice_call(instruction, name).build(instruction.getType(), operands));
    instruction.eraseFromParent();
  }
}

/// Makes a call of, say, erff a call of __nv_erff.
void redirect_calls(llvm::Module& module, const llvm::Module& libdevice) {
  for (llvm::Function& function : module) {
    if (!is_undefined(function)) continue;
    const llvm::Function* found = libdevice.getFunction(("__nv_" + function.getName()).str());
    if (found != nullptr && found->getFunctionType() == function.getFunctionType())
      function.replaceAllUsesWith(module.getOrInsertFunction(found->getName(), found->getFunctionType()).getCallee());
  }
}

} // namespace

void expose_mathematics(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!is_undefined(function) || !is_pure(function)) continue;
    function.setDoesNotAccessMemory();
    function.setWillReturn();
    function.setNotConvergent();
    const llvm::Intrinsic::ID intrinsic = intrinsic_for(function);
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call == nullptr || call->getCalledFunction() != &function) continue;
      call->setNotConvergent();
      if (intrinsic != llvm::Intrinsic::not_intrinsic)
        call->setCalledFunction(llvm::Intrinsic::getOrInsertDeclaration(&module, intrinsic, {call->getType()}));
    }
  }
}

bool link_mathematics(llvm::Module& module, llvm::StringRef libdevice) {
  for (llvm::Function& function : module) replace_operations(function);
  const auto may_be_there = [](const llvm::Function& each) {
    return is_undefined(each) && !each.use_empty() && !each.getName().starts_with("__falx_");
  };
  if (llvm::none_of(module, may_be_there)) return false;
  std::unique_ptr<llvm::Module> library = open_library(libdevice, module);
  for (llvm::GlobalVariable& table : library->globals()) table.setConstant(true); // it does not say so itself
  redirect_calls(module, *library);
  link_needed(module, std::move(library));
  return true;
}

} // namespace falx::detail::device_link
