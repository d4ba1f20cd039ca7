// Finds what optimised GPU code needs from the host. Clang lets all of it pass.
#include "compiler/link/stages.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/raw_ostream.h>

#include <optional>
#include <set>

namespace falx::detail::device_link {
namespace {

/// A kernel's symbol spells a tag whose first template argument is the kernel's name, or the type of its body.
std::string readable_kernel(llvm::StringRef symbol) {
  const std::string text = llvm::demangle(symbol);
  const std::size_t open = text.find('<');
  int depth = 0;
  for (std::size_t i = open; i < text.size(); ++i) {
    if (depth == 1 && (text[i] == ',' || text[i] == '>')) return text.substr(open + 1, i - open - 1);
    if (text[i] == '<' || text[i] == '(') ++depth;
    if (text[i] == '>' || text[i] == ')') --depth;
  }
  return text;
}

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

std::optional<objection> object_to(const llvm::Function& function) {
  if (llvm::any_of(llvm::instructions(function), accesses_long_double))
    return objection{"reads or writes", "a GPU has no such type: use double", "long double"};
  const llvm::StringRef name = function.getName();
  const auto begins = [&](auto... prefixes) { return (name.starts_with(prefixes) || ...); };
  if (begins("llvm.x86.")) return objection{"uses the x86 instruction", "keep it under #ifndef __SYCL_DEVICE_ONLY__"};
  if (!function.isDeclaration() || function.isIntrinsic() || is_external(function)) return {};
  if (name == "vprintf" || name == "__assertfail") return {}; // the GPU's driver has these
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

/// Everything that `entry` refers to, directly or not.
llvm::SetVector<const llvm::Constant*> reachable_from(const llvm::Function& entry) {
  llvm::SetVector<const llvm::Constant*> found;
  const auto visit = [&](const llvm::User& user) {
    for (const llvm::Value* operand : user.operands())
      if (llvm::isa<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
        found.insert(llvm::cast<llvm::Constant>(operand));
  };
  found.insert(&entry);
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (const auto* function = llvm::dyn_cast<llvm::Function>(found[next]))
      for (const llvm::Instruction& instruction : llvm::instructions(function)) visit(instruction);
    else
      visit(*found[next]);
  }
  return found;
}

bool check_entry(const llvm::Function& entry, const std::string& title) {
  std::set<std::string> deeds;
  for (const llvm::Constant* used : reachable_from(entry)) {
    std::optional<objection> fault;
    if (const auto* function = llvm::dyn_cast<llvm::Function>(used)) fault = object_to(*function);
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(used)) fault = object_to(*variable);
    if (!fault) continue;
    // One throw or one allocation brings several symbols, and the first says it all.
    const bool first = deeds.insert(fault->deed).second;
    if (!first && fault->deed.ends_with("through")) continue;
    llvm::errs() << entry.getParent()->getSourceFileName() << ": error: " << title << ' ' << fault->deed << " '"
                 << (fault->subject != nullptr ? fault->subject : llvm::demangle(used->getName())) << "'; "
                 << fault->remedy << '\n';
  }
  return deeds.empty();
}

} // namespace

bool check(const llvm::Module& module, image_kind kind) {
  bool sound = true;
  for (const llvm::Function& entry : module) {
    if (!is_entry(entry, kind)) continue;
    sound &= check_entry(entry, kind == image_kind::kernels
                                    ? "kernel '" + readable_kernel(entry.getName()) + "'"
                                    : "SYCL_EXTERNAL function '" + llvm::demangle(entry.getName()) + "'");
  }
  return sound;
}

} // namespace falx::detail::device_link
