// Decides what an image shows to the outside.
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/module.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace falx::detail::device_link {
namespace {

void prepare_function(llvm::Function& function, std::initializer_list<image_kind> kinds) {
  // The target machine knows the architecture, and the libraries were built for others.
  function.removeFnAttr("target-cpu");
  function.removeFnAttr("target-features");
  function.removeFnAttr("no-builtins"); // the shim has it, and it would stop inlining
  if (function.isDeclaration()) return;
  function.setComdat(nullptr);
  if (llvm::any_of(kinds, [&](image_kind kind) { return is_entry(function, kind); })) {
    if (is_kernel(function)) function.setLinkage(llvm::GlobalValue::ExternalLinkage);
  } else if (function.getName() != "__falx_assert_fail") { // which waits for the libraries' calls
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

/// Such a variable holds only the address of the function that finds its local memory, and nothing can change that.
bool is_work_group_static(const llvm::GlobalVariable& variable) {
  const auto* members = llvm::dyn_cast<llvm::ConstantStruct>(variable.getInitializer());
  return members != nullptr && members->getNumOperands() == 1 &&
         members->getOperand(0)->getName().starts_with("_ZN4falx6detail24locate_work_group_staticI");
}

void prepare_variable(llvm::GlobalVariable& variable) {
  if (variable.isDeclaration()) return;
  variable.setComdat(nullptr);
  if (is_work_group_static(variable)) variable.setConstant(true);
  if (variable.getAddressSpace() == local_memory_space) {
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
    variable.setInitializer(llvm::UndefValue::get(variable.getValueType()));
  } else if (lives_on_device(variable)) {
    // libfalx finds it by name, and images that are linked together share it.
    variable.setLinkage(llvm::GlobalValue::LinkOnceAnyLinkage);
  } else if (variable.isConstant()) {
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  } else {
    // Its value is the host's business: the optimiser must not take the initial one for it.
    variable.setInitializer(nullptr);
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

} // namespace

bool is_kernel(const llvm::Function& function) { return !function.isDeclaration() && function.hasKernelCallingConv(); }

bool is_external(const llvm::Function& function) { return function.getSection() == "falx_external"; }

bool is_entry(const llvm::Function& function, image_kind kind) {
  if (kind == image_kind::kernels) return is_kernel(function);
  return !function.isDeclaration() && is_external(function) && !function.isDiscardableIfUnused();
}

bool is_import(const llvm::Function& function) {
  return function.isDeclaration() && is_external(function) && !function.use_empty();
}

bool lives_on_device(const llvm::GlobalVariable& variable) {
  return variable.getAddressSpace() == local_memory_space || variable.getName().starts_with("__falx_") ||
         is_private(variable);
}

void apply_description(llvm::Module& module, const description& described, const std::string& file_id) {
  for (const frontend::kernel_description& each : described.kernels) {
    llvm::Function* kernel = module.getFunction(each.symbol);
    if (kernel == nullptr) continue;
    kernel->addFnAttr("falx-title", each.title);
    kernel->addFnAttr("falx-position", each.position);
    kernel->addFnAttr("falx-max-items", std::to_string(each.max_items));
    kernel->addFnAttr("falx-min-groups", std::to_string(each.min_groups_per_unit));
    std::vector<std::uint64_t> pairs;
    for (const auto [offset, value] : each.likely_words) pairs.insert(pairs.end(), {offset, value});
    if (!pairs.empty())
      kernel->setMetadata(
          likely_words_metadata,
          llvm::MDNode::get(module.getContext(),
                            llvm::ConstantAsMetadata::get(llvm::ConstantDataArray::get(module.getContext(), pairs))));
  }
  // Here a device_global is a pointer that libfalx sets, so each file may have its own, whoever defines the variable.
  for (const frontend::variable_description& each : described.variables) {
    llvm::GlobalVariable* variable = module.getNamedGlobal(each.symbol);
    if (variable == nullptr) continue;
    variable->setName(variable_symbol(file_id, each));
    variable->setConstant(false);
    llvm::Type* pointer = llvm::PointerType::getUnqual(module.getContext());
    variable->replaceInitializer(llvm::Constant::getNullValue(pointer));
  }
}

void keep_entries(llvm::Module& module, std::initializer_list<image_kind> kinds) {
  for (const char* list :
       {"llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors", "llvm.global.annotations"})
    if (llvm::GlobalVariable* variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  for (llvm::Function& function : module) prepare_function(function, kinds);
  for (llvm::GlobalVariable& variable : module.globals()) prepare_variable(variable);
  for (llvm::GlobalAlias& alias : module.aliases()) alias.setLinkage(llvm::GlobalValue::InternalLinkage);
  llvm::ModulePassManager passes;
  passes.addPass(llvm::GlobalDCEPass());
  optimiser().run(std::move(passes), module);
}

reach reachable_from(const llvm::Function& entry) {
  reach found;
  const auto visit = [&](const llvm::User& user, const llvm::Instruction* through) {
    for (const llvm::Value* operand : user.operands())
      if (llvm::isa<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
        found.try_emplace(llvm::cast<llvm::Constant>(operand), through);
  };
  found.try_emplace(&entry, nullptr);
  for (std::size_t next = 0; next < found.size(); ++next) {
    const auto [used, through] = found.begin()[static_cast<std::ptrdiff_t>(next)];
    if (const auto* function = llvm::dyn_cast<llvm::Function>(used))
      for (const llvm::Instruction& instruction : llvm::instructions(function)) visit(instruction, &instruction);
    else
      visit(*used, through);
  }
  return found;
}

} // namespace falx::detail::device_link
