// The attributes of a kernel's entry point.
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::detail::device_link {
namespace {

void set_bounds(llvm::Function& kernel, std::uint64_t threads, std::uint64_t groups) {
  kernel.addFnAttr("nvvm.maxntid", std::to_string(threads));
  // One group always fits, and saying so would invite ptxas to spend all registers on it.
  if (groups > 1) kernel.addFnAttr("nvvm.minctasm", std::to_string(groups));
}

/// Follows the pointers that derive from `parameter`, into the functions that get them.
bool is_written(const llvm::Argument& parameter) {
  llvm::SetVector<const llvm::Value*> pointers;
  pointers.insert(&parameter);
  for (std::size_t next = 0; next < pointers.size(); ++next) {
    for (const llvm::Use& use : pointers[next]->uses()) {
      const llvm::User* user = use.getUser();
      if (llvm::isa<llvm::StoreInst>(user)
              ? use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex()
              : llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::MemIntrinsic>(user) &&
                    use.getOperandNo() == 0)
        return true;
      if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst, llvm::PHINode, llvm::SelectInst>(user))
        pointers.insert(user);
      const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && use.getOperandNo() < callee->arg_size() && !call->isByValArgument(use.getOperandNo()))
        pointers.insert(callee->getArg(use.getOperandNo()));
    }
  }
  return false;
}

} // namespace

void apply_launch_bounds(llvm::Module& module) {
  llvm::Function* marker = module.getFunction(bounds_function);
  if (marker == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || !is_kernel(*call->getFunction())) continue;
    const auto* threads = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
    const auto* groups = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(1));
    if (threads == nullptr || groups == nullptr) continue;
    set_bounds(*call->getFunction(), threads->getZExtValue(), groups->getZExtValue());
    call->eraseFromParent();
  }
}

void apply_stated_bounds(llvm::Function& kernel) {
  constexpr std::uint64_t largest_group = 1024; // a launch of a kernel that asks for more is refused
  const std::uint64_t threads = kernel.getFnAttributeAsParsedInteger("falx-max-items");
  if (threads != 0 && threads <= largest_group && !kernel.hasFnAttribute("nvvm.maxntid"))
    set_bounds(kernel, threads, kernel.getFnAttributeAsParsedInteger("falx-min-groups"));
}

void keep_parameter_in_place(llvm::Function& kernel) {
  for (llvm::Argument& parameter : kernel.args())
    if (parameter.hasByValAttr() && !is_written(parameter))
      parameter.addAttr(llvm::Attribute::get(kernel.getContext(), "nvvm.grid_constant"));
}

} // namespace falx::detail::device_link
