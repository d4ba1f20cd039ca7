// Calls of SPIR-V's built-ins, which the back end knows by their mangled names.
#include "compiler/link/spirv/stages.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::detail::device_link::spirv {
namespace {

std::string mangled(const llvm::Type& type, const llvm::Type* pointee) {
  if (type.isPointerTy()) {
    const unsigned space = type.getPointerAddressSpace();
    return (space == 0 ? "P" : "PU3AS" + std::to_string(space)) + mangled(*pointee, nullptr);
  }
  if (type.isFloatingPointTy()) return type.isHalfTy() ? "Dh" : type.isFloatTy() ? "f" : "d";
  return type.isIntegerTy(8) ? "c" : type.isIntegerTy(16) ? "s" : type.isIntegerTy(32) ? "i" : "l";
}

/// OpenCL's name for a function of C or an intrinsic of LLVM that takes only numbers; or an empty string.
llvm::StringRef opencl_name(llvm::StringRef name) {
  static constexpr llvm::StringLiteral alike[] = {
      "acos",  "acosh", "asin", "asinh", "atan",      "atan2", "atanh",     "cbrt",  "ceil",   "copysign",
      "cos",   "cosh",  "erf",  "erfc",  "exp",       "exp10", "exp2",      "expm1", "fabs",   "fdim",
      "floor", "fma",   "fmax", "fmin",  "fmod",      "hypot", "ilogb",     "ldexp", "lgamma", "log",
      "log10", "log1p", "log2", "logb",  "nextafter", "pow",   "remainder", "rint",  "round",  "sin",
      "sinh",  "sqrt",  "tan",  "tanh",  "tgamma",    "trunc"};
  if (const auto* found = llvm::find(alike, name); found != std::end(alike)) return *found;
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Cases({"nearbyint", "roundeven"}, "rint")
      .Cases({"maxnum", "maximumnum"}, "fmax")
      .Cases({"minnum", "minimumnum"}, "fmin")
      .Case("fmuladd", "fma")
      .Case("powi", "pown")
      .Case("scalbn", "ldexp")
      .Default("");
}

llvm::StringRef opencl_name_of_symbol(llvm::StringRef symbol) {
  if (symbol.consume_front("llvm.")) return opencl_name(symbol.split('.').first);
  const llvm::StringRef of_double = opencl_name(symbol);
  return of_double.empty() && symbol.consume_back("f") ? opencl_name(symbol) : of_double;
}

llvm::Value* constant_text(llvm::IRBuilderBase& builder, llvm::StringRef text) {
  return builder.CreateGlobalString(text, "text", constant_memory_space);
}

/// OpenCL's only length for 64 bits is l.
std::string opencl_format(llvm::StringRef format) {
  std::string result;
  while (format.contains('%')) {
    const std::size_t end = std::min(format.find_first_not_of("0123456789.*+-# ", format.find('%') + 1), format.size());
    result += format.take_front(end);
    format = format.drop_front(end);
    if (format.consume_front("ll") || format.consume_front("z") || format.consume_front("t") ||
        format.consume_front("j"))
      result += 'l';
    else if (format.starts_with("lf") || format.starts_with("lg") || format.starts_with("le"))
      format = format.drop_front();
    result += format.take_front();
    format = format.substr(1);
  }
  return result + format.str();
}

} // namespace

llvm::CallInst* call_builtin(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* pointee) {
  const std::string plain = ("__spirv_" + name).str();
  std::string symbol = "_Z" + std::to_string(plain.size()) + plain;
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* each : arguments) symbol += mangled(*types.emplace_back(each->getType()), pointee);
  llvm::FunctionCallee callee =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(symbol, llvm::FunctionType::get(result, types, false));
  llvm::cast<llvm::Function>(callee.getCallee())->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  llvm::CallInst* call = builder.CreateCall(callee, arguments);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

bool is_provided(llvm::StringRef function) {
  return function.contains("__spirv_") || function.starts_with("__falx_") || function == "printf" ||
         !opencl_name_of_symbol(function).empty();
}

void lower_mathematics(llvm::Function& kernel) {
  for (llvm::CallInst* call : all_in<llvm::CallInst>(kernel)) {
    const llvm::StringRef name = opencl_name_of_symbol(call->getCalledOperand()->getName());
    if (name.empty()) continue;
    llvm::IRBuilder<> builder(call);
    replace(*call,
            call_builtin(builder, "ocl_" + name, call->getType(), llvm::to_vector_of<llvm::Value*>(call->args())));
  }
}

void lower_printing(llvm::Function& kernel) {
  for (llvm::CallInst* call : calls_of("printf", kernel)) {
    llvm::IRBuilder<> builder(call);
    llvm::StringRef format;
    if (!llvm::getConstantStringInfo(call->getArgOperand(0), format))
      refuse("OpenCL's printf takes only a literal as its format. Write it in the call, or use sycl::stream");
    llvm::SmallVector<llvm::Value*> arguments{constant_text(builder, opencl_format(format))};
    for (llvm::Value* each : llvm::drop_begin(call->args())) {
      llvm::StringRef text;
      const bool is_pointer = each->getType()->isPointerTy();
      const bool is_text = is_pointer && llvm::getConstantStringInfo(each, text);
      if (is_pointer && !is_text && !format.contains("%p"))
        refuse("OpenCL's printf takes only literals for %s. Use sycl::stream");
      arguments.push_back(is_text ? constant_text(builder, text) : each);
    }
    llvm::FunctionCallee print = kernel.getParent()->getOrInsertFunction(
        "_Z18__spirv_ocl_printfPU3AS2Kcz", llvm::FunctionType::get(call->getType(), arguments[0]->getType(), true));
    replace(*call, builder.CreateCall(print, arguments));
  }
}

} // namespace falx::detail::device_link::spirv
