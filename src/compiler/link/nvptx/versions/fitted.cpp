// The version of a kernel for a grid that runs in one part and has no offset, and for the local arrays that its source
// shows.
#include "compiler/link/nvptx/versions/versions.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

namespace falx::detail::device_link {
namespace {

/// ptxas takes seconds over a longer kernel, and would take them twice.
constexpr unsigned longest_fitted_kernel = 10'000;

/// By their places in the parameter, the 4-byte words that most launches have the same.
std::map<std::uint64_t, std::uint64_t> usual_words(const llvm::Function& kernel) {
  std::map<std::uint64_t, std::uint64_t> words;
  const grid_places places = places_in(kernel);
  for (unsigned axis = 0; axis < places.dimensions; ++axis)
    for (const std::uint64_t place : {grid_places::first_group(axis), places.offset(axis)})
      words[place] = words[place + 4] = 0;
  if (const llvm::MDNode* likely = kernel.getMetadata(likely_words_metadata)) {
    const auto* pairs = llvm::mdconst::extract<llvm::Constant>(likely->getOperand(0));
    const auto number = [&](unsigned i) { return pairs->getAggregateElement(i)->getUniqueInteger().getZExtValue(); };
    for (unsigned i = 0; i < pairs->getType()->getArrayNumElements(); i += 2) words[number(i)] = number(i + 1);
  }
  return words;
}

void assume_usual_words(llvm::Function& kernel, version_facts& version) {
  const std::map<std::uint64_t, std::uint64_t> words = usual_words(kernel);
  llvm::SmallVector<std::pair<llvm::WeakVH, std::uint64_t>> loads;
  for (llvm::Instruction& each : llvm::instructions(kernel)) {
    const std::optional<std::uint64_t> place = place_in_parameter(each);
    const bool is_long = each.getType()->isIntegerTy(64);
    if (!place || !words.contains(*place) || !(is_long ? words.contains(*place + 4) : each.getType()->isIntegerTy(32)))
      continue;
    loads.emplace_back(&each, words.at(*place) | (is_long ? words.at(*place + 4) << 32U : 0));
    if (*place < sizeof(gpu_header)) continue; // no version runs a grid in several parts
    require_word(version, *place, words.at(*place), words.at(*place));
    if (is_long) require_word(version, *place + 4, words.at(*place + 4), words.at(*place + 4));
  }
  for (const auto& [load, value] : loads)
    if (load != nullptr)
      llvm::replaceAndRecursivelySimplify(llvm::cast<llvm::Instruction>(load),
                                          llvm::ConstantInt::get(load->getType(), value));
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
    if (call == nullptr || call->getCalledOperand()->getName() != row_length_function ||
        !llvm::isa<llvm::Constant>(call->getArgOperand(0)))
      continue;
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
}

} // namespace

grid_places places_in(const llvm::Function& kernel) {
  return {kernel.getFnAttributeAsParsedInteger(version_attribute)};
}

void require_word(version_facts& version, std::uint64_t place, std::uint64_t least, std::uint64_t most) {
  const auto is_same = [&](const word_facts& each) {
    return each.place == place && each.least == least && each.most == most;
  };
  if (llvm::none_of(version.words, is_same)) version.words.push_back({place, least, most});
}

std::vector<version_facts> add_fitted_versions(llvm::Module& module) {
  std::vector<version_facts> made;
  llvm::Function* marker = module.getFunction(versions_function);
  while (marker != nullptr && !marker->use_empty()) {
    auto* call = llvm::cast<llvm::CallInst>(marker->user_back());
    llvm::Function& kernel = *call->getFunction();
    const std::uint64_t dimensions = llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
    call->eraseFromParent();
    if (!is_kernel(kernel) || is_written(*kernel.getArg(0)) || kernel.getInstructionCount() > longest_fitted_kernel)
      continue;

    llvm::ValueToValueMapTy copies;
    llvm::Function& fitted = *llvm::CloneFunction(&kernel, copies);
    fitted.setName(kernel.getName() + "_fitted");
    fitted.addFnAttr(version_attribute, std::to_string(dimensions));
    version_facts& version = made.emplace_back();
    version.original = kernel.getName().str();
    version.symbol = fitted.getName().str();
    assume_usual_words(fitted, version);
    assume_narrow_indices(fitted, version);
    assume_distinct_pointers(fitted, version);
  }
  return made;
}

void list_versions(llvm::ArrayRef<version_facts> versions, std::vector<kernel_facts>& kernels) {
  llvm::StringMap<kernel_facts*> by_symbol;
  for (kernel_facts& each : kernels) by_symbol[each.symbol] = &each;
  for (const version_facts& version : versions) {
    kernel_facts& own = *by_symbol.at(version.symbol);
    kernel_facts& original = *by_symbol.at(version.original);
    // A launch is prepared from the original's entry.
    if (own.fixed_local_bytes <= original.fixed_local_bytes && own.call_stack_bytes <= original.call_stack_bytes &&
        (original.can_fail || !own.can_fail))
      original.versions.push_back(version);
    own.symbol.clear();
  }
  std::erase_if(kernels, [](const kernel_facts& each) { return each.symbol.empty(); });
}

} // namespace falx::detail::device_link
