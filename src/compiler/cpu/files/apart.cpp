#include "compiler/cpu/files/apart.hpp"

#include "compiler/cpu/files/protocol.hpp"
#include "compiler/cpu/files/reach.hpp"
#include "compiler/cpu/items/kernel.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <set>

namespace falx::cpu_passes {
namespace {

// In instructions before optimisation, with calls inlined. Less takes under a second to compile.
constexpr std::size_t least_to_split = 10'000;
constexpr std::size_t largest_size = 1'000'000;
constexpr std::size_t most_parts = 16;

SetVector<Function*> take_external_marks(Module& module) {
  SetVector<Function*> marked;
  GlobalVariable* list = module.getNamedGlobal("llvm.global.annotations");
  if (list == nullptr) return marked;
  SmallVector<Constant*, 8> others;
  for (Value* operand : list->getInitializer()->operand_values()) {
    auto* entry = cast<Constant>(operand);
    StringRef text;
    if (!getConstantStringInfo(entry->getOperand(1), text) || text != "falx_external")
      others.push_back(entry);
    else if (auto* function = dyn_cast<Function>(entry->getOperand(0)))
      marked.insert(function);
  }
  if (others.empty())
    list->eraseFromParent();
  else
    list->replaceInitializer(ConstantArray::get(ArrayType::get(others[0]->getType(), others.size()), others));
  return marked;
}

/// Puts a function with a name that no other file has between the kernel's loop and its callers.
Function& add_entrance(const kernel& source, const Twine& suffix) {
  Function& entrance = *Function::Create(source.loop->getFunctionType(), GlobalValue::ExternalLinkage,
                                         "_ZN4falx6detail3cpu6kernelEv" + suffix, source.loop->getParent());
  entrance.setAttributes(source.loop->getAttributes());
  entrance.setVisibility(GlobalValue::HiddenVisibility);
  IRBuilder<> builder(BasicBlock::Create(entrance.getContext(), "", &entrance));
  Instruction* marker = builder.Insert(source.markers.front()->clone());
  marker->setDebugLoc({});
  builder.CreateCall(entrance.getFunctionType(), marker, SmallVector<Value*, 5>(make_pointer_range(entrance.args())));
  builder.CreateRetVoid();
  for (CallInst* each : source.markers) {
    each->replaceAllUsesWith(&entrance);
    each->eraseFromParent();
  }
  return entrance;
}

void add_packet(Module& module, agreed::packet_kind kind, Module& contents) {
  // A function that has a body for kernels and one for the host asks this first: see cpu_merge.cpp.
  for (Function& function : contents)
    for (CallInst* call : all<CallInst>(function))
      if (calls(call, "_ZN4falx6detail16is_in_cpu_kernelEv")) {
        call->replaceAllUsesWith(ConstantInt::getTrue(call->getType()));
        call->eraseFromParent();
      }
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(contents, stream);
  // Only assembly can make a section that takes no memory in the program.
  std::string text;
  raw_string_ostream assembly(text);
  assembly << ".pushsection " << agreed::section << ",\"\",%progbits\n.ascii \"" << static_cast<char>(kind)
           << bitcode.size() << "\\n";
  assembly.write_escaped(bitcode) << "\"\n.popsection";
  module.appendModuleInlineAsm(text);
}

/// With its calls inlined, as the passes will have it. A recursion counts once.
std::size_t inlined_size(const Function& function, DenseMap<const Function*, std::size_t>& known) {
  if (const auto [entry, is_new] = known.try_emplace(&function, 0); !is_new) return entry->second;
  std::size_t size = function.getInstructionCount();
  for (const BasicBlock& block : function)
    for (const Instruction& each : block)
      if (const auto* call = dyn_cast<CallBase>(&each); call != nullptr && call->getCalledFunction() != nullptr)
        size += inlined_size(*call->getCalledFunction(), known);
  return known[&function] = std::min(size, largest_size);
}

void write_parts(Module& module, ArrayRef<kernel> kernels, std::size_t size, StringRef suffix, StringRef folder) {
  // Each part starts a compiler and repeats the common functions, so parts grow with the file too.
  const auto wanted = static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(size) / least_to_split));
  const std::size_t parts = std::min({wanted, kernels.size(), most_parts});
  if (parts < 2) return;
  // In turn, since neighbours are often instances of one template, and so alike in size.
  std::vector<std::vector<Function*>> entrances(parts);
  for (const auto [index, each] : enumerate(kernels))
    entrances[index % parts].push_back(&add_entrance(each, suffix + ".p" + Twine(index)));
  for (const auto [index, roots] : enumerate(entrances)) {
    const std::unique_ptr<Module> part = extract(module, roots, suffix);
    if (Error error = writeToOutput((folder + "/" + Twine(index) + ".bc").str(), [&](raw_ostream& file) {
          WriteBitcodeToFile(*part, file);
          return Error::success();
        }))
      reportFatalUsageError(std::move(error));
    for (Function* root : roots) root->deleteBody();
  }
}

} // namespace

void set_kernels_apart(Module& module) {
  const SetVector<Function*> external = take_external_marks(module);
  const std::string suffix = getUniqueModuleId(&module);
  // Without a suffix nothing tells this file from another. LLVM copies an ifunc into every clone of a module.
  if (suffix.empty() || !module.ifunc_empty()) return;

  std::vector<Function*> exports;
  copy_if(external, std::back_inserter(exports), [](const Function* function) {
    return function->hasFnAttribute(agreed::may_link) && !function->isDeclaration() &&
           (function->hasExternalLinkage() || function->hasWeakODRLinkage());
  });
  if (!exports.empty()) add_packet(module, agreed::packet_kind::exports, *extract(module, exports, suffix));

  std::vector<Function*> importers;
  std::vector<kernel> others;
  std::size_t size = 0;
  DenseMap<const Function*, std::size_t> sizes;
  for (const kernel& each : find_kernels(module)) {
    if (!each.item->hasFnAttribute(agreed::may_link) || each.freedom == protocol::item_freedom::checked) continue;
    const global_set code = reached_from({each.item});
    if (any_of(external, [&](Function* function) { return function->isDeclaration() && code.contains(function); })) {
      importers.push_back(&add_entrance(each, suffix + "." + Twine(importers.size())));
    } else {
      others.push_back(each);
      size += inlined_size(*each.item, sizes);
    }
  }
  if (!importers.empty()) add_packet(module, agreed::packet_kind::kernels, *extract(module, importers, suffix));
  for (Function* entrance : importers) entrance->setLinkage(GlobalValue::WeakAnyLinkage);
  if (const char* folder = std::getenv(agreed::parts_variable)) write_parts(module, others, size, suffix, folder);
}

void import_functions(Module& module, StringRef folder) {
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder.str()), {});
  SmallPtrSet<const Function*, 4> entrances;
  for (const Function& function : module)
    if (!function.isDeclaration()) entrances.insert(&function);
  // One file's functions may call those of an earlier one.
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const std::filesystem::path& file : files) {
      SMDiagnostic error;
      std::unique_ptr<Module> other = getLazyIRFileModule(file.string(), error, module.getContext());
      if (!other) reportFatalUsageError(error.getMessage());
      const auto is_wanted = [&](const Function& function) {
        const Function* own = module.getFunction(function.getName());
        return own != nullptr && own->isDeclaration() && !function.isDeclarationForLinker() &&
               !function.hasLocalLinkage();
      };
      if (none_of(*other, is_wanted)) continue;
      cantFail(other->materializeAll());
      // The files may have been built with different flags, and the linker refuses two opinions.
      if (NamedMDNode* flags = other->getModuleFlagsMetadata()) flags->eraseFromParent();
      if (module.debug_compile_units().empty()) StripDebugInfo(*other);
      has_grown = !Linker::linkModules(module, std::move(other), Linker::LinkOnlyNeeded) || has_grown;
    }
  }
  for (Function& function : module)
    if (!function.isDeclarationForLinker() && !entrances.contains(&function))
      function.setLinkage(GlobalValue::InternalLinkage); // the program has the function itself
}

} // namespace falx::cpu_passes
