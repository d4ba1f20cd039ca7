// SPIR-V for OpenCL. Each kernel is a module of its own: a driver then compiles only the kernels that run, and one that
// LLVM or a device cannot take leaves the others as they are.
#include "compiler/link/diagnostics.hpp"
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/spirv/stages.hpp"

#include <falx/core/aspect.hpp>

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::detail::device_link {
namespace spirv {
namespace {

void infer_address_spaces(llvm::Module& module) {
  llvm::ModulePassManager passes;
  passes.addPass(llvm::createModuleToFunctionPassAdaptor(llvm::InferAddressSpacesPass(generic_space)));
  optimiser().run(std::move(passes), module);
}

/// Intel's driver for CPUs takes the items' ids for equal in a kernel that has a loop with no way out, even if none
/// enters it. LLVM makes such a loop for the case of a stride of 0. Each gets an exit that no compiler can rule out.
void open_endless_loops(llvm::Function& entry) {
  llvm::IRBuilder<> builder(entry.getContext());
  for (llvm::BasicBlock* last : llvm::to_vector(llvm::PostDominatorTree(entry).roots())) {
    if (llvm::succ_empty(last)) continue;
    builder.SetInsertPointPastAllocas(&entry);
    llvm::Value* never = builder.CreateAlloca(builder.getInt32Ty());
    builder.CreateStore(builder.getInt32(0), never, true);
    builder.SetInsertPoint(last->getTerminator());
    llvm::Value* leaves = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt32Ty(), never, true));
    llvm::ReplaceInstWithInst(llvm::SplitBlockAndInsertIfThen(leaves, builder.GetInsertPoint(), true),
                              llvm::ReturnInst::Create(entry.getContext()));
  }
}

void lower(llvm::Function& entry) {
  llvm::Module& module = *entry.getParent();
  run_passes(module, "lower-constant-intrinsics,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg");
  infer_address_spaces(module);
  run_passes(module, "sroa,scalarizer<load-store>,instsimplify,adce,lower-switch");
  resolve_space_queries(entry);
  lower_mathematics(entry);
  lower_printing(entry);
  lower_intrinsics(entry);
  lower_atomics(entry);
  split_aggregates(entry);
  run_passes(module, "unreachableblockelim,instsimplify,dce");
  lower_odd_integers(entry);
  // The back end's ordering of blocks never ends in a loop with two ways in.
  run_passes(module, "dce,fix-irreducible");
  open_endless_loops(entry);
  simplify_pointers(entry);
  join_integer_casts(entry);
  run_passes(module, "dce");
  if (llvm::any_of(module, [&](const llvm::Function& each) { return each.hasAddressTaken(); }))
    refuse("it takes the address of a function, as a class with virtual functions does, which OpenCL forbids");
}

/// Kernels that differ only in names then have the same code, which is translated once, and which a driver builds once.
void drop_names(llvm::Function& entry) {
  for (llvm::GlobalVariable& variable : entry.getParent()->globals()) variable.setName("");
  for (llvm::BasicBlock& block : entry) {
    block.setName("");
    for (llvm::Instruction& each : block) each.setName("");
  }
}

/// Whether any value of the kernel has such a type. A driver refuses the module even if it only moves them.
std::uint64_t aspects_of_types(llvm::Function& entry) {
  std::uint64_t aspects = 0;
  for (const llvm::Instruction& each : llvm::instructions(entry)) {
    for (const llvm::Value* operand : each.operand_values()) {
      if (operand->getType()->isDoubleTy()) aspects |= std::uint64_t{1} << static_cast<unsigned>(sycl::aspect::fp64);
      if (operand->getType()->isHalfTy()) aspects |= std::uint64_t{1} << static_cast<unsigned>(sycl::aspect::fp16);
    }
  }
  return aspects;
}

class spirv_target final : public target {
public:
  explicit spirv_target(toolchain tools) : m_tools(std::move(tools)) {
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
  }

  void link_libraries(llvm::Module& module) override { link_shim(module, m_tools.shims + "/spirv_shim.bc"); }
  void optimise(llvm::Module& module) override { flatten(module); }
  bool provides(llvm::StringRef function) const override { return is_provided(function); }

  /// An image of functions gets no code: OpenCL could not inline them, so only falx++ links across files.
  void emit(llvm::Module& module, image& result) override {
    const std::vector<outcome> outcomes = in_child_processes(result.kernels.size(), [&](std::size_t index) {
      kernel_facts& facts = result.kernels[index];
      if (facts.refusal.empty()) translate(*module.getFunction(facts.symbol), result.variables, facts);
      return llvm::formatv("{0}", toJSON(facts)).str();
    });
    for (const auto [facts, each] : llvm::zip(result.kernels, outcomes)) {
      if (each.is_done)
        facts = llvm::cantFail(llvm::json::parse<kernel_facts>(each.text));
      else
        facts.refusal = each.text;
    }
  }

  void assemble(image&) override {}

  void save(const device_part& part, const std::string& path) const override {
    if (const std::error_code error = llvm::sys::fs::create_directories(path))
      fail("cannot make the folder " + path + ": " + error.message());
    for (const kernel_facts& each : part.kernels.kernels)
      if (!each.code.empty())
        write_file(path + "/" + llvm::utohexstr(llvm::xxh3_64bits(each.symbol), true) + ".spv", from_base64(each.code));
  }

  llvm::StringMap<std::string> resources(const image&) override { return {}; }

private:
  void translate(const llvm::Function& kernel, llvm::ArrayRef<std::string> variables, kernel_facts& facts) {
    const std::unique_ptr<llvm::Module> module = extract(kernel);
    module->getContext().setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo* diagnostic, void*) {
      if (diagnostic->getSeverity() == llvm::DS_Error) refuse("LLVM cannot translate it to SPIR-V");
    });
    llvm::Function& entry = make_entry(*module->getFunction(facts.symbol), variables, facts);
    lower(entry);
    drop_names(entry);
    facts.aspects |= aspects_of_types(entry);
    facts.call_stack_bytes = 0;
    if (llvm::verifyModule(*module, &llvm::errs())) refuse("falx++ has a fault in its steps to SPIR-V");

    std::string& code = m_translated[bitcode_of(*module)];
    if (code.empty()) code = generate(*module);
    facts.code = code;
  }

  /// In base 64. The back end keeps notes of a module that spoil the next, so each has a process of its own.
  std::string generate(llvm::Module& module) const {
    module.setTargetTriple(llvm::Triple("spirv64v1.4-unknown-unknown"));
    const auto work = [&](std::size_t) {
      const std::string code =
          emit_code(module, *make_machine(module.getTargetTriple(), "", "", llvm::CodeGenOptLevel::None),
                    llvm::CodeGenFileType::ObjectFile);
      if (!m_tools.validator.empty()) validate(code);
      return llvm::encodeBase64(code);
    };
    outcome result = in_child_processes(1, work).front();
    if (!result.is_done) refuse(result.text);
    return std::move(result.text);
  }

  /// A driver that is given a bad module may crash, or compute something else.
  void validate(const std::string& code) const {
    llvm::SmallString<128> stem;
    llvm::sys::fs::createUniquePath(m_tools.folder + "/%%%%%%%%", stem, false);
    const std::string file = (stem + ".spv").str();
    const std::string log = (stem + ".log").str();
    write_file(file, code);
    if (llvm::sys::ExecuteAndWait(m_tools.validator, {m_tools.validator, "--target-env", "spv1.4", file}, std::nullopt,
                                  {std::nullopt, log, log}) != 0)
      refuse("spirv-val rejects what LLVM makes of it (" + llvm::StringRef(read_file(log)).split('\n').first + ")");
  }

  toolchain m_tools;
  llvm::StringMap<std::string> m_translated; ///< by bitcode: the instances of a template often come to the same
};

} // namespace
} // namespace spirv

std::unique_ptr<target> make_spirv_target(const toolchain& tools) {
  return std::make_unique<spirv::spirv_target>(tools);
}

} // namespace falx::detail::device_link
