// Links device code across the files of a program.
//
// A file that imports or exports leaves its bitcode in a section. The host's linker gathers these sections from the
// objects and archive members that it takes, so the linked program says which files it has. Their images work without
// this step too, since a GPU's driver can link them; but it inlines nothing.
#include "compiler/driver/link_status.hpp"
#include "compiler/link/diagnostics.hpp"
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/module.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/Parallel.h>

namespace falx::detail::device_link {
namespace {

std::vector<source_file> read_packets(const llvm::object::ObjectFile& program) {
  std::vector<source_file> files;
  for (const llvm::object::SectionRef& section : program.sections()) {
    if (llvm::cantFail(section.getName()) != driver::packet_section) continue;
    for (const llvm::StringRef packet : llvm::split(llvm::cantFail(section.getContents()), '\0')) {
      if (packet.empty()) continue;
      llvm::Expected<source_file> file = llvm::json::parse<source_file>(from_base64(packet));
      if (!file)
        fail("an object was made by another version of Falx; build it again: " + llvm::toString(file.takeError()));
      if (std::ranges::count(files, file->id, &source_file::id) == 0) files.push_back(std::move(*file));
    }
  }
  return files;
}

/// The part that exports `symbol` for the latest architecture up to that of `user`; or null.
const device_part* find_exporter(llvm::ArrayRef<source_file> files, llvm::StringRef symbol,
                                 const target_options& user) {
  const device_part* best = nullptr;
  for (const source_file& file : files)
    for (const device_part& part : file.parts)
      if (part.options.format() == user.format() && part.options.architecture <= user.architecture &&
          llvm::is_contained(part.exported, symbol) &&
          (best == nullptr || part.options.architecture > best->options.architecture))
        best = &part;
  return best;
}

std::unique_ptr<llvm::Module> open_part(const device_part& part, llvm::LLVMContext& context) {
  auto module =
      llvm::getOwningLazyBitcodeModule(llvm::MemoryBuffer::getMemBufferCopy(from_base64(part.bitcode)), context);
  if (!module) fail("damaged device code: " + llvm::toString(module.takeError()));
  return std::move(*module);
}

void link_part(device_part& part, llvm::ArrayRef<source_file> files, const toolchain& tools) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = open_part(part, context);
  llvm::cantFail(module->materializeAll());
  const auto next_exporter = [&]() -> const device_part* {
    for (const llvm::Function& function : llvm::make_filter_range(*module, is_import))
      if (const device_part* found = find_exporter(files, function.getName(), part.options)) return found;
    return nullptr;
  };
  while (const device_part* exporter = next_exporter()) {
    std::unique_ptr<llvm::Module> other = open_part(*exporter, context);
    llvm::cantFail(other->materializeMetadata());
    // The files may have been built with different flags, and the linker refuses two opinions.
    if (llvm::NamedMDNode* flags = other->getModuleFlagsMetadata()) flags->eraseFromParent();
    if (llvm::Linker::linkModules(*module, std::move(other), llvm::Linker::LinkOnlyNeeded))
      fail("cannot link the device code of " + module->getSourceFileName());
  }
  const std::unique_ptr<target> instructions = make_target(part.options, tools);
  part.kernels = make_image(*module, image_kind::kernels, *instructions);
  instructions->assemble(part.kernels);
}

} // namespace

std::string make_packet(const source_file& file) {
  if (llvm::all_of(file.parts, [](const device_part& part) { return part.bitcode.empty(); })) return {};
  source_file packet = file;
  for (device_part& part : packet.parts) part.exports = {};
  return llvm::encodeBase64(llvm::formatv("{0}", toJSON(std::move(packet))).str());
}

std::vector<source_file> link_across_files(const llvm::object::ObjectFile& program, const toolchain& tools) {
  const std::vector<source_file> files = read_packets(program);
  const auto gains = [&](const device_part& part) {
    return llvm::any_of(part.kernels.imports, [&](const std::string& symbol) {
      return find_exporter(files, symbol, part.options) != nullptr;
    });
  };
  std::vector<source_file> linked;
  llvm::copy_if(files, std::back_inserter(linked),
                [&](const source_file& file) { return llvm::any_of(file.parts, gains); });
  std::vector<device_part*> work;
  for (source_file& file : linked)
    for (device_part& part : llvm::make_filter_range(file.parts, gains)) work.push_back(&part);
  // The target for SPIR-V forks, which a process may do only while its other threads are at rest.
  const auto link = [&](device_part* part) { link_part(*part, files, tools); };
  const auto rest =
      llvm::partition(work, [](device_part* part) { return part->options.format() == image_format::spirv; });
  std::for_each(work.begin(), rest, link);
  llvm::parallelForEach(rest, work.end(), link);
  return linked;
}

} // namespace falx::detail::device_link
