// falx-device-link: turns the bitcode of one file's device pass into that file's images. falx++ runs it.
#include "compiler/driver/link_status.hpp"
#include "compiler/link/stages.hpp"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace falx::detail::device_link {
namespace {

namespace cl = llvm::cl;
cl::opt<std::string> input_file(cl::Positional, cl::Required);
cl::opt<std::string> output_file("output", cl::Required);
cl::opt<unsigned> gpu_architecture("architecture", cl::Required);
cl::opt<std::string> shim_file("shim", cl::Required);
cl::opt<std::string> libdevice_file("libdevice", cl::Required);
cl::opt<std::string> ptxas_file("ptxas");
cl::list<std::string> ptxas_flags("ptxas-flag");
cl::opt<std::string> saved_ptx_file("save-ptx");
cl::list<std::string> plugin_files("plugin");

void write_file(const std::string& name, llvm::StringRef contents) {
  std::error_code error;
  llvm::raw_fd_ostream file(name, error);
  if (error) fail("cannot write " + name + ": " + error.message());
  file << contents;
}

/// Runs ptxas in the folder of the output, which falx++ removes.
std::string assemble(const image& code) {
  const std::string ptx = output_file + ".ptx";
  const std::string cubin = output_file + ".cubin";
  const std::string architecture = "-arch=sm_" + std::to_string(gpu_architecture);
  write_file(ptx, code.ptx);
  std::vector<llvm::StringRef> command{ptxas_file, architecture, ptx, "-o", cubin};
  command.insert(command.end(), ptxas_flags.begin(), ptxas_flags.end());
  if (llvm::sys::ExecuteAndWait(ptxas_file, command) != 0)
    fail("ptxas rejects the GPU code; --falx-ptx=FILE saves it, for the line numbers above");
  return llvm::cantFail(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(cubin)))->getBuffer().str();
}

std::unique_ptr<llvm::Module> read_input(llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  if (input_file.ends_with(".bc")) {
    std::unique_ptr<llvm::Module> module = llvm::parseIRFile(input_file, error, context);
    if (!module) std::exit(driver::unreadable_bitcode);
    return module;
  }
  std::string text =
      llvm::cantFail(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(input_file)))->getBuffer().str();
  if (const std::size_t list = text.find("\n@llvm.global_ctors ="); list != std::string::npos) text[list + 1] = ';';
  std::unique_ptr<llvm::Module> module = llvm::parseIR(llvm::MemoryBufferRef(text, input_file), error, context);
  if (!module) fail(error.getMessage());
  return module;
}

bool has_entries(const llvm::Module& module, image_kind kind) {
  return llvm::any_of(module, [&](const llvm::Function& function) { return is_entry(function, kind); });
}

image make_image(llvm::Module& module, image_kind kind) {
  if (!has_entries(module, kind)) return {};
  const std::unique_ptr<llvm::TargetMachine> machine = make_gpu_machine(gpu_architecture);
  module.setDataLayout(machine->createDataLayout());
  link_libraries(module, shim_file, libdevice_file);
  prepare_symbols(module, kind);
  optimise(module, *machine, plugin_files);
  apply_launch_bounds(module);
  adapt_formats(module);
  if (!check(module, kind)) std::exit(1);

  image result;
  result.exports = kind == image_kind::exports;
  for (llvm::Function& function : module) {
    result.imports |= function.isDeclaration() && is_external(function) && !function.use_empty();
    function.setSection("");
  }
  result.ptx = emit(module, *machine, llvm::CodeGenFileType::AssemblyFile);
  return result;
}

void link() {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = read_input(context);
  const image exports =
      has_entries(*module, image_kind::exports) ? make_image(*read_input(context), image_kind::exports) : image{};
  image kernels = make_image(*module, image_kind::kernels);
  if (!saved_ptx_file.empty()) write_file(saved_ptx_file, kernels.ptx + exports.ptx);

  // Code that imports is linked, and so assembled, when the program runs.
  if (!ptxas_file.empty() && !kernels.ptx.empty() && !kernels.imports) {
    kernels.cubin = assemble(kernels);
    kernels.cubin_architecture = gpu_architecture;
  }
  write_file(output_file, define_images(kernels, exports, output_file.ends_with(".bc")));
}

} // namespace

void fail(const llvm::Twine& message) {
  llvm::errs() << "falx++: error: " << message << '\n';
  std::exit(1);
}

} // namespace falx::detail::device_link

int main(int argc, char** argv) {
  std::vector<const char*> words(argv, argv + argc);
  // Correctly rounded roots and quotients inside libdevice, as nvcc has them.
  words.insert(words.end(), {"--nvvm-reflect-add=__CUDA_PREC_SQRT=1", "--nvvm-reflect-add=__CUDA_PREC_DIV=1"});
  llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data());
  falx::detail::device_link::link();
}
