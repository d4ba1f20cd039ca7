// What a kernel does with its parameter, which is the kernel object as plain bytes.
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::detail::device_link {

std::optional<std::uint64_t> place_in_parameter(const llvm::Value& value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (load == nullptr || !is_kernel(*load->getFunction())) return {};
  llvm::APInt place(64, 0);
  const auto* base = llvm::dyn_cast<llvm::Argument>(
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), place, true));
  if (base == nullptr || !base->hasByValAttr() || place.isNegative()) return {};
  return place.getZExtValue();
}

llvm::LoadInst* load_parameter(llvm::IRBuilderBase& builder, llvm::Type* type, std::uint64_t place) {
  llvm::Argument* parameter = builder.GetInsertBlock()->getParent()->getArg(0);
  return builder.CreateAlignedLoad(type, builder.CreateInBoundsPtrAdd(parameter, builder.getInt64(place)),
                                   llvm::commonAlignment(parameter->getParamAlign().valueOrOne(), place));
}

// Follows the pointers that derive from `parameter`, into the functions that get them.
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

void keep_parameter_in_place(llvm::Function& kernel) {
  for (llvm::Argument& parameter : kernel.args())
    if (parameter.hasByValAttr() && !is_written(parameter))
      parameter.addAttr(llvm::Attribute::get(kernel.getContext(), "nvvm.grid_constant"));
}

} // namespace falx::detail::device_link
