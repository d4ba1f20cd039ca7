#include "compiler/link/llvm_tools.hpp"

#include "compiler/link/diagnostics.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/MemoryBuffer.h>

namespace falx::detail::device_link {

std::string read_file(const std::string& name) {
  const auto buffer = llvm::MemoryBuffer::getFile(name);
  if (!buffer) fail("cannot read " + name + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void write_file(const std::string& name, llvm::StringRef contents) {
  std::error_code error;
  llvm::raw_fd_ostream file(name, error);
  if (error) fail("cannot write " + name + ": " + error.message());
  file << contents;
}

std::string from_base64(llvm::StringRef text) {
  std::vector<char> bytes;
  if (llvm::Error error = llvm::decodeBase64(text, bytes))
    fail("damaged device code: " + llvm::toString(std::move(error)));
  return {bytes.begin(), bytes.end()};
}

std::string bitcode_of(const llvm::Module& module) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return bitcode;
}

std::unique_ptr<llvm::TargetMachine> make_machine(const llvm::Triple& triple, const std::string& processor,
                                                  const std::string& features, llvm::CodeGenOptLevel level) {
  std::string error;
  const llvm::Target* found = llvm::TargetRegistry::lookupTarget(triple, error);
  if (found == nullptr) fail(error);
  llvm::TargetOptions options;
  options.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::DisableDwarfDirectory; // PTX has no such directive
  return std::unique_ptr<llvm::TargetMachine>(
      found->createTargetMachine(triple, processor, features, options, llvm::Reloc::PIC_, std::nullopt, level));
}

void optimiser::load_plugin(const std::string& file) {
  llvm::Expected<llvm::PassPlugin> plugin = llvm::PassPlugin::Load(file);
  if (!plugin) fail(llvm::toString(plugin.takeError()));
  plugin->registerPassBuilderCallbacks(builder);
}

void optimiser::run(llvm::ModulePassManager passes, llvm::Module& module) {
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  passes.run(module, modules);
}

std::string emit_code(llvm::Module& module, llvm::TargetMachine& machine, llvm::CodeGenFileType type) {
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type)) fail("this LLVM cannot emit code for the target");
  passes.run(module);
  return text.str().str();
}

} // namespace falx::detail::device_link
