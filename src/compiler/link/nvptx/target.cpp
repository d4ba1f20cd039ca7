// NVIDIA's GPUs: the image is PTX, and ptxas makes its machine code.
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/nvptx/stages.hpp"
#include "compiler/link/nvptx/versions/versions.hpp"

#include <llvm/Support/Base64.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

namespace falx::detail::device_link {
namespace {

bool has_large_parameter(const llvm::Function& function) {
  constexpr std::uint64_t classic_limit = 4096;
  return is_kernel(function) && llvm::any_of(function.args(), [&](const llvm::Argument& parameter) {
           return parameter.getPassPointeeByValueCopySize(function.getDataLayout()) > classic_limit;
         });
}

class nvptx_target final : public target {
public:
  nvptx_target(target_options options, toolchain tools) : m_options(std::move(options)), m_tools(std::move(tools)) {
    static std::once_flag initialised;
    std::call_once(initialised, [] {
      LLVMInitializeNVPTXTargetInfo();
      LLVMInitializeNVPTXTarget();
      LLVMInitializeNVPTXTargetMC();
      LLVMInitializeNVPTXAsmPrinter();
    });
  }

  void link_libraries(llvm::Module& module) override {
    module.setDataLayout(machine_for(module)->createDataLayout());
    link_shim(module, m_tools.shims + "/shim.bc");
    expose_mathematics(module);
  }

  void optimise(llvm::Module& module) override { m_versions = run_pipeline(module, *machine_for(module), m_tools); }

  bool provides(llvm::StringRef function) const override { return function == "vprintf" || function == "__assertfail"; }

  void emit(llvm::Module& module, image& result) override {
    move_large_local_variables(module, result.kernels);
    result.code = emit_code(module, *machine_for(module), llvm::CodeGenFileType::AssemblyFile);
    if (m_options.architecture >= first_with_early_launch) result.code = with_waits_for_predecessors(result.code);
    list_versions(m_versions, result.kernels);
  }

  void assemble(image& result) override {
    // Code that imports is linked, and so assembled, later.
    if (!m_options.assembles || m_tools.assembler.empty() || result.code.empty() || !result.imports.empty()) return;
    result.machine_code = llvm::encodeBase64(read_file(run_assembler(result.code, m_options.architecture, false)));
  }

  void save(const device_part& part, const std::string& path) const override {
    write_file(path, part.kernels.code + part.exports.code);
  }

  llvm::StringMap<std::string> resources(const image& code) override {
    constexpr std::uint64_t oldest_known = 75; // to the ptxas of CUDA 13
    llvm::StringMap<std::string> found;
    if (m_tools.assembler.empty() || code.code.empty()) return found;
    const std::uint64_t architecture = std::max(m_options.architecture, oldest_known);
    const std::string log = read_file(run_assembler(code.code, architecture, true));
    const llvm::Regex frame("([0-9]+) bytes stack frame, ([0-9]+) bytes spill stores");
    const llvm::Regex registers("Used ([0-9]+) registers");
    for (const llvm::StringRef part : llvm::drop_begin(llvm::split(log, "Compiling entry function '"))) {
      llvm::SmallVector<llvm::StringRef> bytes;
      llvm::SmallVector<llvm::StringRef> count;
      if (frame.match(part, &bytes) && registers.match(part, &count))
        found[part.split('\'').first] =
            llvm::formatv("on sm_{0} has {1} registers and {2} bytes of stack, and spills {3} bytes", architecture,
                          count[1], bytes[1], bytes[2]);
    }
    return found;
  }

private:
  /// Returns the file of the machine code, or with `for_report` that of the messages.
  std::string run_assembler(const std::string& code, std::uint64_t architecture, bool for_report) const {
    llvm::SmallString<128> stem;
    llvm::sys::fs::createUniquePath(m_tools.folder + "/%%%%%%%%", stem, false);
    const std::string ptx = (stem + ".ptx").str();
    const std::string cubin = (stem + ".cubin").str();
    const std::string log = (stem + ".log").str();
    const std::string choice = "-arch=sm_" + std::to_string(architecture);
    write_file(ptx, code);
    std::vector<llvm::StringRef> command{m_tools.assembler, choice, ptx, "-o", cubin};
    llvm::append_range(command, m_options.assembler_flags);
    std::vector<std::optional<llvm::StringRef>> redirections;
    if (for_report) {
      command.emplace_back("-v");
      redirections = {std::nullopt, log, log};
    }
    // Code that imports does not assemble alone, and then has no report.
    if (llvm::sys::ExecuteAndWait(m_tools.assembler, command, std::nullopt, redirections) != 0 && !for_report)
      fail("ptxas rejects the GPU code; --falx-ptx=FILE saves it, for the line numbers above");
    return for_report ? log : cubin;
  }

  std::string processor() const { return "sm_" + std::to_string(m_options.architecture); }

  std::unique_ptr<llvm::TargetMachine> machine_for(const llvm::Module& module) const {
    constexpr std::uint64_t first_with_large_parameters = 81;
    const std::uint64_t version =
        std::max(m_options.isa_version, llvm::any_of(module, has_large_parameter) ? first_with_large_parameters : 0);
    return make_machine(llvm::Triple("nvptx64-nvidia-cuda"), processor(), "+ptx" + std::to_string(version),
                        llvm::CodeGenOptLevel::Aggressive);
  }

  target_options m_options;
  toolchain m_tools;
  std::vector<version_facts> m_versions; ///< of the module that was optimised last
};

} // namespace

std::unique_ptr<target> make_nvptx_target(const target_options& options, const toolchain& tools) {
  return std::make_unique<nvptx_target>(options, tools);
}

} // namespace falx::detail::device_link
