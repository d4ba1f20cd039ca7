// Reads from a kernel's optimised code what its entry in the kernel table says.
#include "compiler/link/module.hpp"

#include <falx/core/aspect.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::detail::device_link {
namespace {

/// A type of the alias analysis is its name, then the type and the offset of each member. A scalar's "member" is char.
bool has_long_double(const llvm::MDNode& type) {
  return llvm::any_of(type.operands(), [](const llvm::MDOperand& part) {
    const auto* member = llvm::dyn_cast_or_null<llvm::MDNode>(part);
    return part.equalsStr("long double") || (member != nullptr && has_long_double(*member));
  });
}

/// Such a structure has another size and other offsets on the host.
bool shares_structure_with_long_double(const llvm::Instruction& instruction) {
  const llvm::MDNode* tag = instruction.getMetadata(llvm::LLVMContext::MD_tbaa);
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  return tag != nullptr && address != nullptr && has_long_double(*tag) &&
         !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
}

std::uint64_t aspects_of(const llvm::Instruction& instruction) {
  const auto bit = [](sycl::aspect aspect) { return std::uint64_t{1} << static_cast<unsigned>(aspect); };
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  const llvm::Type* type = (store != nullptr ? store->getValueOperand() : &instruction)->getType()->getScalarType();
  return (type->isDoubleTy() ? bit(sycl::aspect::fp64) : 0) | (type->isHalfTy() ? bit(sycl::aspect::fp16) : 0) |
         (instruction.isAtomic() && type->getScalarSizeInBits() == 64 ? bit(sycl::aspect::atomic64) : 0);
}

bool reports_failure(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->isInlineAsm() &&
         llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString().contains("falx: can fail");
}

bool is_recursive(const llvm::Function& function) {
  const reach reached = reachable_from(function);
  return llvm::any_of(function.users(), [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::Instruction>(user);
    return call != nullptr && reached.contains(call->getFunction());
  });
}

/// Room for the arrays of every function that the kernel reaches, and for a few levels of saved registers.
std::uint64_t call_stack_bytes(const llvm::Function& kernel, const reach& reached) {
  std::uint64_t bytes = 1024;
  bool is_open_ended = false;
  for (const auto& [used, through] : reached) {
    const auto* function = llvm::dyn_cast<llvm::Function>(used);
    if (function == nullptr || function == &kernel || function->isDeclaration()) continue;
    is_open_ended = is_open_ended || function->hasAddressTaken() || is_recursive(*function);
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        bytes += variable->getAllocationSize(function->getDataLayout()).value_or(llvm::TypeSize::getZero());
  }
  return is_open_ended ? llvm::alignTo(bytes, 16) : 0;
}

} // namespace

kernel_facts learn_facts(const llvm::Function& kernel) {
  kernel_facts facts;
  facts.symbol = kernel.getName().str();
  const reach reached = reachable_from(kernel);
  facts.call_stack_bytes = call_stack_bytes(kernel, reached);
  for (const auto& [used, through] : reached) {
    const auto* function = llvm::dyn_cast<llvm::Function>(used);
    if (function == nullptr) continue;
    facts.can_fail |= is_import(*function);
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      facts.aspects |= aspects_of(instruction);
      facts.can_fail |= reports_failure(instruction);
      if (shares_structure_with_long_double(instruction))
        facts.refusal = "it reads or writes a structure that has a long double, and so another layout on the host. "
                        "Use double";
    }
  }
  return facts;
}

} // namespace falx::detail::device_link
