// Decides what an image shows to the outside, and gives kernels their attributes.
#include "compiler/link/stages.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace falx::detail::device_link {
namespace {

constexpr unsigned local_memory_space = 3;
constexpr const char* bounds_function = "__falx_launch_bounds";

bool is_device_global(const llvm::GlobalVariable& variable) {
  const auto* type = llvm::dyn_cast<llvm::StructType>(variable.getValueType());
  return type != nullptr && type->hasName() && type->getName().starts_with("class.sycl::") &&
         type->getName().contains("ext::oneapi::experimental::device_global");
}

/// The parameter is then read where the launch put it, even if its address is taken.
void keep_parameter_in_place(llvm::Function& kernel) {
  for (llvm::Argument& parameter : kernel.args())
    if (parameter.hasByValAttr()) parameter.addAttr(llvm::Attribute::get(kernel.getContext(), "nvvm.grid_constant"));
}

/// Lets the optimiser merge and hoist the calls of a function that has no effects.
void make_movable(llvm::Function& function) {
  function.setNotConvergent();
  function.setSpeculatable();
  for (llvm::User* call : function.users()) llvm::cast<llvm::CallInst>(call)->setNotConvergent();
}

void prepare_function(llvm::Function& function, image_kind kind) {
  // The target machine knows the architecture, and the libraries were built for others.
  function.removeFnAttr("target-cpu");
  function.removeFnAttr("target-features");
  function.removeFnAttr("no-builtins"); // the shim has it, and it would stop inlining
  if (function.isDeclaration()) {
    if (function.getName() == row_length_function) make_movable(function);
    if (function.getName() == bounds_function || function.getName() == lockstep_function)
      function.setOnlyAccessesInaccessibleMemory();
    return;
  }
  function.setComdat(nullptr);
  if (!is_entry(function, kind)) {
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
  } else if (kind == image_kind::kernels) {
    function.setLinkage(llvm::GlobalValue::ExternalLinkage);
    keep_parameter_in_place(function);
  }
}

void prepare_variable(llvm::GlobalVariable& variable) {
  if (is_device_global(variable) && !variable.use_empty()) name_device_global(variable);
  if (variable.isDeclaration()) return;
  variable.setComdat(nullptr);
  if (variable.getAddressSpace() == local_memory_space) {
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
    variable.setInitializer(llvm::UndefValue::get(variable.getValueType()));
  } else if (lives_on_device(variable)) {
    // libfalx finds it by name, and images that are linked together share it.
    variable.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
  } else if (variable.isConstant()) {
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  } else {
    // Its value is the host's business: the optimiser must not take the initial one for it.
    variable.setInitializer(nullptr);
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

} // namespace

bool is_external(const llvm::Function& function) { return function.getSection() == "falx_external"; }

bool is_entry(const llvm::Function& function, image_kind kind) {
  if (function.isDeclaration()) return false;
  if (kind == image_kind::kernels) return function.getCallingConv() == llvm::CallingConv::PTX_Kernel;
  return is_external(function) && !function.isDiscardableIfUnused();
}

bool lives_on_device(const llvm::GlobalVariable& variable) {
  return variable.getAddressSpace() == local_memory_space || variable.getName().starts_with("__falx_") ||
         is_private(variable) || is_device_global(variable);
}

void prepare_symbols(llvm::Module& module, image_kind kind) {
  for (const char* list : {"llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"})
    if (llvm::GlobalVariable* variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  for (llvm::Function& function : module) prepare_function(function, kind);
  for (llvm::GlobalVariable& variable : module.globals()) prepare_variable(variable);
  for (llvm::GlobalAlias& alias : module.aliases()) alias.setLinkage(llvm::GlobalValue::InternalLinkage);
}

void apply_launch_bounds(llvm::Module& module) {
  llvm::Function* marker = module.getFunction(bounds_function);
  if (marker == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || !is_entry(*call->getFunction(), image_kind::kernels)) continue;
    const auto* threads = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
    const auto* groups = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(1));
    if (threads == nullptr || groups == nullptr) continue;
    call->getFunction()->addFnAttr("nvvm.maxntid", std::to_string(threads->getZExtValue()));
    // One group always fits, and saying so would invite ptxas to spend all registers on it.
    if (groups->getZExtValue() > 1)
      call->getFunction()->addFnAttr("nvvm.minctasm", std::to_string(groups->getZExtValue()));
    call->eraseFromParent();
  }
}

} // namespace falx::detail::device_link
