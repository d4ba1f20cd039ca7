// The attributes and the first instruction of a kernel's entry point.
#include "compiler/link/nvptx/stages.hpp"

namespace falx::detail::device_link {
namespace {

void set_bounds(llvm::Function& kernel, std::uint64_t threads, std::uint64_t groups) {
  kernel.addFnAttr("nvvm.maxntid", std::to_string(threads));
  // One group always fits, and saying so would invite ptxas to spend all registers on it.
  if (groups > 1) kernel.addFnAttr("nvvm.minctasm", std::to_string(groups));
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

// In the text, because LLVM would move a load of read-only memory above any instruction that it knew of.
std::string with_waits_for_predecessors(llvm::StringRef code) {
  constexpr llvm::StringRef opening = "\n{\n";
  std::string result;
  for (std::size_t entry = 0; (entry = code.find("\n.visible .entry ")) != llvm::StringRef::npos;) {
    const std::size_t body = code.find(opening, entry) + opening.size();
    result.append(code.take_front(body)).append("\tgriddepcontrol.wait;\n");
    code = code.drop_front(body);
  }
  return result.append(code);
}

} // namespace falx::detail::device_link
