// PTX may declare 48 KiB of local memory, and only a launch can ask for more. So the variables of a kernel that needs
// more move to the end of the launch's memory, whose start the accessors have:
//
//     | local accessors | ... | second variable | first variable |
//     ^ __falx_local_memory                                      ^ + %dynamic_smem_size
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::detail::device_link {
namespace {

constexpr std::uint64_t most_declared_bytes = 48 * 1024;
constexpr llvm::Align launch_alignment = llvm::Align::Constant<128>();

std::uint64_t bytes_of(const llvm::GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

llvm::Align alignment_of(const llvm::GlobalVariable& variable) {
  return variable.getDataLayout().getPreferredAlign(&variable);
}

void move_to_end(llvm::GlobalVariable& variable, std::uint64_t distance) {
  llvm::Module& module = *variable.getParent();
  llvm::IRBuilder<> builder(module.getContext());
  llvm::GlobalVariable* start = module.getOrInsertGlobal("__falx_local_memory", nullptr, [&] {
    auto* made = new llvm::GlobalVariable(module, llvm::ArrayType::get(builder.getInt8Ty(), 0), false,
                                          llvm::GlobalValue::ExternalLinkage, nullptr, "__falx_local_memory", nullptr,
                                          llvm::GlobalValue::NotThreadLocal, local_memory_space);
    made->setAlignment(launch_alignment);
    return made;
  });
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<llvm::Function*, llvm::Value*> addresses;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr) continue;
    llvm::Value*& address = addresses[user->getFunction()];
    if (address == nullptr) {
      builder.SetInsertPointPastAllocas(user->getFunction());
      llvm::Value* size = builder.CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_dynamic_smem_size, {});
      address = builder.CreatePtrAdd(start, builder.CreateSub(size, builder.getInt32(static_cast<unsigned>(distance))));
    }
    use.set(address);
  }
  if (variable.use_empty()) variable.eraseFromParent();
}

} // namespace

void move_large_local_variables(llvm::Module& module, std::vector<kernel_facts>& kernels) {
  llvm::DenseMap<const llvm::Constant*, std::vector<kernel_facts*>> users;
  llvm::SmallPtrSet<const kernel_facts*, 4> too_large;
  for (kernel_facts& kernel : kernels) {
    std::uint64_t bytes = 0;
    for (const auto& [used, through] : reachable_from(*module.getFunction(kernel.symbol))) {
      const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(used);
      if (variable == nullptr || variable->getAddressSpace() != local_memory_space || variable->isDeclaration())
        continue;
      bytes += bytes_of(*variable) + alignment_of(*variable).value() - 1;
      if (variable->hasLocalLinkage()) users[variable].push_back(&kernel);
    }
    if (bytes > most_declared_bytes) too_large.insert(&kernel);
  }
  // A variable has one distance from the end in all kernels, since they may share the function that uses it.
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    const std::vector<kernel_facts*> sharing = users.lookup(&variable);
    if (llvm::none_of(sharing, [&](const kernel_facts* each) { return too_large.contains(each); })) continue;
    std::uint64_t distance = 0;
    for (const kernel_facts* each : sharing) distance = std::max(distance, each->fixed_local_bytes);
    distance = llvm::alignTo(distance + bytes_of(variable), std::max(alignment_of(variable), launch_alignment));
    for (kernel_facts* each : sharing) each->fixed_local_bytes = distance;
    move_to_end(variable, distance);
  }
}

} // namespace falx::detail::device_link
