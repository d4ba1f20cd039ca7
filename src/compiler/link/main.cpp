// falx-device-link: the device link's steps, as falx++ runs them. See link.hpp.
#include "compiler/driver/link_status.hpp"
#include "compiler/link/diagnostics.hpp"
#include "compiler/link/llvm_tools.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Host.h>

#include <cstdlib>

namespace falx::detail::device_link {
namespace {

namespace cl = llvm::cl;
enum class step { compile, embed, program };
cl::opt<step>
    chosen_step("step", cl::Required,
                cl::values(clEnumValN(step::compile, "compile", "a device pass's bitcode becomes a part"),
                           clEnumValN(step::embed, "embed", "a file's parts become an object"),
                           clEnumValN(step::program, "program", "an object for a second link, if that pays")));
cl::list<std::string> input_files(cl::Positional, cl::ZeroOrMore);
cl::opt<std::string> output_file("output", cl::Required);
cl::opt<std::string> description_file("description");
cl::opt<std::string> file_id("id");
cl::opt<unsigned> format_number("format");
cl::opt<unsigned> gpu_architecture("architecture");
cl::opt<unsigned> isa_version("isa-version");
cl::opt<bool> assembles("assemble");
cl::opt<bool> is_quiet("quiet");
cl::opt<std::string> host_name("host");
cl::opt<std::string> shim_folder("shims");
cl::opt<std::string> libdevice_file("libdevice");
cl::opt<std::string> ptxas_file("ptxas");
cl::list<std::string> ptxas_flags("ptxas-flag");
cl::opt<std::string> validator_file("spirv-val");
cl::opt<std::string> saved_code("save-code");
cl::list<std::string> plugin_files("plugin");
cl::opt<bool> can_retry("can-retry");

template <class T> T read_json(const std::string& file) {
  llvm::Expected<T> value = llvm::json::parse<T>(read_file(file));
  if (!value) fail("cannot read " + file + ": " + llvm::toString(value.takeError()));
  return std::move(*value);
}

/// For SPIR-V, clang 22 writes a bitcast between void* and a pointer to a function, which are of two address spaces.
std::string with_casts_mended(llvm::StringRef text) {
  return llvm::join(llvm::to_vector(llvm::split(text, " = bitcast ptr ")), " = addrspacecast ptr ");
}

/// Clang 22 asks for the address of a thread_local through a cast, which LLVM's verifier rejects. Such code is the
/// host's, which goes later, or else the kernel is refused for its mutable global.
llvm::Module& without_thread_addresses(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.getIntrinsicID() != llvm::Intrinsic::threadlocal_address) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
  }
  return module;
}

std::unique_ptr<llvm::Module> read_module(const std::string& file, llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  if (file.ends_with(".bc")) {
    std::unique_ptr<llvm::Module> module = llvm::parseIRFile(file, error, context);
    if (!module) std::exit(driver::unreadable_bitcode);
    return module;
  }
  std::string text = read_file(file);
  if (const std::size_t list = text.find("\n@llvm.global_ctors ="); list != std::string::npos) text[list + 1] = ';';
  text = with_casts_mended(text);
  std::unique_ptr<llvm::Module> module = llvm::parseIR(llvm::MemoryBufferRef(text, file), error, context);
  if (!module) fail(error.getMessage());
  return module;
}

toolchain given_tools() {
  return {shim_folder,    libdevice_file, ptxas_file,
          validator_file, plugin_files,   llvm::sys::path::parent_path(output_file).str()};
}

llvm::Triple host_triple() {
  return llvm::Triple(llvm::Triple::normalize(host_name.empty() ? llvm::sys::getDefaultTargetTriple() : host_name));
}

void compile_part() {
  if (can_retry) ask_for_lines_on_error();
  llvm::LLVMContext context;
  device_part part = compile(
      without_thread_addresses(*read_module(input_files[0], context)), read_json<description>(description_file),
      file_id, {format_number, gpu_architecture, isa_version, assembles, ptxas_flags}, given_tools(), saved_code);
  write_file(output_file, llvm::formatv("{0}", toJSON(std::move(part))).str());
}

void embed_parts() {
  source_file file{file_id, read_json<description>(description_file), {}};
  for (const std::string& input : input_files) file.parts.push_back(read_json<device_part>(input));
  if (!is_quiet) report_disagreements(file);
  write_file(output_file, embed(file, host_triple(), output_file.ends_with(".bc")));
}

void link_program() {
  auto program = llvm::object::ObjectFile::createObjectFile(input_files[0]);
  if (!program) fail("cannot read " + input_files[0] + ": " + llvm::toString(program.takeError()));
  const std::vector<source_file> linked = link_across_files(*program->getBinary(), given_tools());
  if (!linked.empty()) write_file(output_file, embed_linked(linked, host_triple()));
}

} // namespace
} // namespace falx::detail::device_link

int main(int argc, char** argv) {
  using namespace falx::detail::device_link;
  std::vector<const char*> words(argv, argv + argc);
  // Correctly rounded roots and quotients inside libdevice, as nvcc has them.
  words.insert(words.end(), {"--nvvm-reflect-add=__CUDA_PREC_SQRT=1", "--nvvm-reflect-add=__CUDA_PREC_DIV=1"});
  // A GPU has no library for converting __int128 to and from floating point, so the back end must write that out.
  words.push_back("--expand-fp-convert-bits=64");
  // Or a module with debug information is verified as it is read, with the host's code still in it.
  words.push_back("--disable-auto-upgrade-debug-info");
  llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data());
  switch (chosen_step) {
  case step::compile: compile_part(); break;
  case step::embed: embed_parts(); break;
  case step::program: link_program(); break;
  }
}
