// ptxas saves registers so that many threads fit on the GPU, and for that it leaves each thread few loads in flight. A
// small grid has no threads to fill the room with, and waits for memory. It gets the same code with no such thrift.
#include "compiler/link/nvptx/versions/versions.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::detail::device_link {
namespace {

constexpr unsigned longest_roomy_kernel = 4000;
constexpr std::ptrdiff_t least_loads = 4;

bool loads_global_memory(const llvm::Instruction& instruction) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  return load != nullptr && !llvm::isa<llvm::AllocaInst, llvm::GlobalVariable, llvm::Argument>(
                                llvm::getUnderlyingObject(load->getPointerOperand()));
}

bool has_loop_of_loads(llvm::Function& kernel) {
  const llvm::LoopInfo loops{llvm::DominatorTree(kernel)};
  return llvm::any_of(kernel, [&](const llvm::BasicBlock& block) {
    return loops.getLoopDepth(&block) != 0 && llvm::count_if(block, loads_global_memory) >= least_loads;
  });
}

} // namespace

void add_roomy_versions(llvm::Module& module, std::vector<version_facts>& versions) {
  for (auto version = versions.begin(); version != versions.end(); ++version) {
    llvm::Function& kernel = *module.getFunction(version->symbol);
    if (kernel.hasFnAttribute("nvvm.minctasm") || kernel.getInstructionCount() > longest_roomy_kernel ||
        !has_loop_of_loads(kernel))
      continue;
    llvm::ValueToValueMapTy copies;
    llvm::Function& copy = *llvm::CloneFunction(&kernel, copies);
    copy.setName(kernel.getName() + "_roomy");
    if (copy.hasFnAttribute("nvvm.maxntid"))
      copy.addFnAttr("nvvm.minctasm", "1");
    else
      copy.addFnAttr("nvvm.maxnreg", "255");

    version_facts roomy = *version;
    roomy.symbol = copy.getName().str();
    roomy.is_roomy = true;
    version = std::next(versions.insert(version, std::move(roomy)));
  }
}

} // namespace falx::detail::device_link
