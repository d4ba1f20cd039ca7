// Rewrites formats of printf that the GPU's driver would misread.
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::detail::device_link {
namespace {

/// The driver does not know the lengths z, t and j, which all mean long.
std::string with_known_lengths(std::string format) {
  for (std::size_t i = format.find('%'); i != std::string::npos; i = format.find('%', i + 1)) {
    i = format.find_first_not_of("0123456789.*+-# ", i + 1);
    if (i == std::string::npos) break;
    if (llvm::StringRef("ztj").contains(format[i])) format[i] = 'l';
  }
  return format;
}

} // namespace

void adapt_formats(llvm::Module& module) {
  llvm::Function* print = module.getFunction("vprintf");
  if (print == nullptr) return;
  for (llvm::User* user : print->users()) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    llvm::StringRef format;
    if (call == nullptr || !llvm::getConstantStringInfo(call->getArgOperand(0), format)) continue;
    const std::string adapted = with_known_lengths(format.str());
    if (adapted == format) continue;
    llvm::IRBuilder<> builder(call);
    call->setArgOperand(0, make_string(builder, adapted));
  }
}

} // namespace falx::detail::device_link
