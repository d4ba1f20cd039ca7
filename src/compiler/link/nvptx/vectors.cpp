// Uses the GPU's instructions that move 16 bytes, or compute with two 16-bit numbers.
#include "compiler/link/nvptx/stages.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::detail::device_link {
namespace {

constexpr std::uint64_t widest_access = 16;
constexpr std::uint64_t most_pieces = 16;

/// LLVM takes a private object apart by its members, which is better.
bool is_on_stack(const llvm::Value* address) { return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address)); }

void expand(llvm::MemCpyInst& copy) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
  if (length == nullptr || copy.isVolatile() || is_on_stack(copy.getSource()) || is_on_stack(copy.getDest())) return;
  const llvm::Align from = copy.getSourceAlign().valueOrOne();
  const llvm::Align to = copy.getDestAlign().valueOrOne();
  const std::uint64_t bytes = length->getZExtValue();
  const std::uint64_t width = llvm::MinAlign(bytes, std::min({from.value(), to.value(), widest_access}));
  if (bytes / width > most_pieces) return;

  llvm::IRBuilder<> builder(&copy);
  llvm::Type* piece = builder.getIntNTy(static_cast<unsigned>(std::min<std::uint64_t>(width, 4) * 8));
  if (width > 4) piece = llvm::FixedVectorType::get(piece, static_cast<unsigned>(width / 4));
  const auto at = [&](llvm::Value* base, std::uint64_t offset) {
    return builder.CreateInBoundsPtrAdd(base, builder.getInt64(offset));
  };
  llvm::SmallVector<llvm::Value*> pieces;
  for (std::uint64_t offset = 0; offset < bytes; offset += width)
    pieces.push_back(builder.CreateAlignedLoad(piece, at(copy.getRawSource(), offset), commonAlignment(from, offset)));
  for (std::uint64_t offset = 0; offset < bytes; offset += width)
    builder.CreateAlignedStore(pieces[offset / width], at(copy.getRawDest(), offset), commonAlignment(to, offset));
  copy.eraseFromParent();
}

} // namespace

void expand_small_copies(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function)))
      if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&each)) expand(*copy);
}

bool computes_in_16_bits(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& each) {
    return each.getType()->is16bitFPTy() && llvm::isa<llvm::BinaryOperator, llvm::IntrinsicInst>(each);
  });
}

} // namespace falx::detail::device_link
