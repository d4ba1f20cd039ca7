// Links the shim and libdevice, and sends every spelling of a mathematical function to libdevice.
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace falx::detail::device_link {
namespace {

/// Only the bodies that are linked are ever read.
std::unique_ptr<llvm::Module> open_library(llvm::StringRef file, const llvm::Module& user) {
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> library = llvm::getLazyIRFileModule(file, error, user.getContext());
  if (!library) fail("cannot read " + file + ": " + error.getMessage());
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  // The user's flags say how subnormal numbers are treated, and the linker refuses two opinions.
  if (llvm::NamedMDNode* flags = library->getModuleFlagsMetadata()) flags->eraseFromParent();
  return library;
}

void link_needed(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    fail("cannot link the GPU's libraries");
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
        // The fast pow is left out, since it has no value for a negative base.
        m_approximate(llvm::isa<llvm::FPMathOperator>(original) && original.hasApproxFunc() &&
                      llvm::is_contained({"sin", "cos", "tan", "exp", "exp10", "log", "log2", "log10"}, name)) {}

  llvm::Value* build(llvm::Type* result, llvm::SmallVector<llvm::Value*, 3> operands) {
    if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(result)) return build_vector(vector, operands);

    // libdevice has float and double alone.
    for (llvm::Value*& operand : operands)
      if (operand->getType()->is16bitFPTy()) operand = m_builder.CreateFPExt(operand, m_builder.getFloatTy());
    if (auto* pair = llvm::dyn_cast<llvm::StructType>(result)) return build_pair(pair, operands[0]);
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

void replace_operations(llvm::Function& function) {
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

bool is_undefined(const llvm::Function& function) {
  return function.isDeclaration() && !function.isIntrinsic() && !is_external(function);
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

/// The standard library throws through functions such as std::__throw_out_of_range, which std::array::at and std::visit
/// reach only when they are misused. On a GPU these become failed assertions.
void replace_throwers(llvm::Module& module) {
  llvm::IRBuilder<> builder(module.getContext());
  const auto text = [&](const llvm::Twine& words) { return make_string(builder, words.str()); };
  for (llvm::Function& function : module) {
    const std::string name = function.getName().starts_with("_ZSt") ? llvm::demangle(function.getName()) : "";
    llvm::StringRef exception = name;
    if (!exception.consume_front("std::__throw_")) continue;
    exception = exception.split('(').first;
    exception.consume_back("_fmt");
    function.deleteBody();
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", &function));
    llvm::Type* pointer = builder.getPtrTy();
    builder.CreateCall(module.getOrInsertFunction("__assert_fail", builder.getVoidTy(), pointer, pointer,
                                                  builder.getInt32Ty(), pointer),
                       {text("no std::" + exception + " is thrown"), text(module.getSourceFileName()),
                        builder.getInt32(0), text("the standard library")});
    builder.CreateUnreachable();
  }
}

/// Falx's headers report a failed assertion better than the shim can.
void redirect_assertions(llvm::Module& module) {
  llvm::Function* standard = module.getFunction("__assert_fail");
  llvm::Function* own = module.getFunction("__falx_assert_fail");
  if (own == nullptr || own->isDeclaration()) return;
  if (standard != nullptr) standard->replaceAllUsesWith(own);
  own->setLinkage(llvm::GlobalValue::InternalLinkage);
}

} // namespace

void link_libraries(llvm::Module& module, llvm::StringRef shim, llvm::StringRef libdevice) {
  replace_throwers(module);
  if (llvm::any_of(module, is_undefined)) link_needed(module, open_library(shim, module));
  redirect_assertions(module);
  for (llvm::Function& function : module) replace_operations(function);
  if (llvm::none_of(module, is_undefined)) return;
  std::unique_ptr<llvm::Module> library = open_library(libdevice, module);
  for (llvm::GlobalVariable& table : library->globals()) table.setConstant(true); // it does not say so itself
  redirect_calls(module, *library);
  link_needed(module, std::move(library));
}

} // namespace falx::detail::device_link
