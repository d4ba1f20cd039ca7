// Finds what optimised GPU code needs from the host. Clang lets all of it pass.
#include "compiler/link/diagnostics.hpp"
#include "compiler/link/module.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <optional>
#include <set>

namespace falx::detail::device_link {
namespace {

struct objection {
  std::string deed;
  const char* remedy;
  const char* subject = nullptr; ///< in place of the symbol
};

/// It has 8 bytes on a GPU and 16 on the host, so neither can read the other's. Only the aliasing types tell.
bool accesses_long_double(const llvm::Instruction& instruction) {
  const llvm::MDNode* tag = instruction.getMetadata(llvm::LLVMContext::MD_tbaa);
  const auto* type = tag != nullptr ? llvm::dyn_cast<llvm::MDNode>(tag->getOperand(1)) : nullptr;
  return type != nullptr && type->getOperand(0).equalsStr("long double");
}

std::optional<objection> object_to(const llvm::Instruction& instruction) {
  if (accesses_long_double(instruction))
    return objection{"reads or writes", "a GPU has no such type: use double", "long double"};
  const auto is_wide = [](const llvm::Value* value) { return value->getType()->getScalarType()->isFP128Ty(); };
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) &&
      (is_wide(&instruction) || llvm::any_of(instruction.operand_values(), is_wide)))
    return objection{"computes with", "a GPU has no such type: use double", "__float128"};
  if (llvm::isa<llvm::IndirectBrInst>(instruction))
    return objection{"jumps to a computed label, with", "a GPU cannot: use a switch", "goto *"};
  return {};
}

std::optional<objection> object_to(const llvm::Function& function, const target& instructions) {
  const llvm::StringRef name = function.getName();
  const auto begins = [&](auto... prefixes) { return (name.starts_with(prefixes) || ...); };
  if (begins("llvm.x86.")) return objection{"uses the x86 instruction", "keep it under #ifndef __SYCL_DEVICE_ONLY__"};
  if (!function.isDeclaration() || function.isIntrinsic() || is_external(function)) return {};
  if (instructions.provides(name)) return {};
  if (begins("__cxa_throw", "__cxa_rethrow", "__cxa_allocate_exception"))
    return objection{"throws an exception, through",
                     "a GPU has no exceptions: use assert, or write a status to memory"};
  if (begins("_Znw", "_Zna", "_Zdl", "_Zda") ||
      llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "free"}, name))
    return objection{"allocates memory, through", "allocate it on the host, as with sycl::malloc_device"};
  return objection{"calls the undefined function",
                   "define it in this file or a header, or declare and define it with SYCL_EXTERNAL"};
}

std::optional<objection> object_to(const llvm::GlobalVariable& variable) {
  if (!variable.isDeclaration() || lives_on_device(variable)) return {};
  if (variable.getName().starts_with("_ZT"))
    return objection{"needs the run-time type information", "a GPU has no exceptions, typeid or virtual functions"};
  if (variable.isConstant())
    return objection{"reads the undefined constant", "define it in this file or a header, or capture a copy"};
  return objection{"uses the mutable global",
                   "the GPU cannot see the host's variables: make it constexpr, capture a copy, or use device_global"};
}

bool check_entry(const llvm::Function& entry, const target& instructions) {
  const reach reached = reachable_from(entry);
  std::set<std::string> said;
  const auto report = [&](const std::optional<objection>& fault, llvm::StringRef symbol,
                          const llvm::Instruction* place) {
    if (!fault) return;
    const std::string subject = fault->subject != nullptr ? fault->subject : llvm::demangle(symbol);
    // One throw or one allocation brings several symbols, and the first says it all.
    if (!said.insert(fault->deed.ends_with("through") ? fault->deed : subject).second) return;
    require_lines(*entry.getParent());
    llvm::errs() << position_of(place, entry, reached) << ": error: " << title_of(entry) << ' ' << fault->deed << " '"
                 << subject << "'; " << fault->remedy << '\n';
  };
  for (const auto& [used, through] : reached) {
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(used))
      report(object_to(*variable), variable->getName(), through);
    if (const auto* function = llvm::dyn_cast<llvm::Function>(used)) {
      report(object_to(*function, instructions), function->getName(), through);
      for (const llvm::Instruction& each : llvm::instructions(function)) report(object_to(each), "", &each);
    }
  }
  return said.empty();
}

} // namespace

void check(const llvm::Module& module, image_kind kind, const target& instructions) {
  bool sound = true;
  for (const llvm::Function& entry : module)
    if (is_entry(entry, kind) && !entry.hasFnAttribute(version_attribute)) sound &= check_entry(entry, instructions);
  if (!sound) std::_Exit(1);
}

} // namespace falx::detail::device_link
