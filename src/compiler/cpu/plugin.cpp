// The passes that run kernels on the CPU as vector loops over their work-items. docs/cpu.md describes them.
#include "compiler/cpu/analysis/arrivals.hpp"
#include "compiler/cpu/conversions.hpp"
#include "compiler/cpu/files/apart.hpp"
#include "compiler/cpu/files/levels.hpp"
#include "compiler/cpu/files/protocol.hpp"
#include "compiler/cpu/files/reach.hpp"
#include "compiler/cpu/host_code.hpp"
#include "compiler/cpu/items/local_atomics.hpp"
#include "compiler/cpu/regions/group_function.hpp"
#include "compiler/cpu/regions/item_loops.hpp"
#include "compiler/cpu/widen/masks.hpp"
#include "compiler/cpu/widen/vector_math.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include <cstdlib>

namespace falx::cpu_passes {
namespace {

constexpr StringLiteral made_here = "falx-cpu";

void report(const kernel& source, const Twine& outcome) {
  if (std::getenv("FALX_DETAIL_REPORT") != nullptr)
    errs() << ("falx: CPU kernel " + source.name() + ": " + outcome + "\n").str();
}

void keep_own_loop(const kernel& source, StringRef reason) {
  report(source, (source.has_groups() ? "a plain loop, with fibers at barriers: " : "a plain loop: ") + reason);
  resolve(source, *source.loop);
}

void emit_range_function(const kernel& source, function_pool& pool, Function& whole, Function& function,
                         SmallVectorImpl<std::string>& remarks) {
  const row_versions versions = make_row_versions(source, pool, whole);
  remarks.push_back(versions.remark);
  IRBuilder<> builder(&function.getEntryBlock());
  locate_in_function(builder);
  item_arguments arguments(function.getContext());
  arguments[parameter::body] = function.getArg(0);
  arguments[parameter::y] = function.getArg(3);
  arguments[parameter::z] = function.getArg(4);
  emit_row(builder, versions, arguments, {function.getArg(1), function.getArg(2), builder.getInt64(0)});
  builder.CreateRetVoid();
}

/// A function with the parameters of the kernel's own loop.
Function& create_loop_function(const kernel& source, function_pool& pool) {
  LLVMContext& context = source.item->getContext();
  SmallVector<Type*, 5> parameters(source.has_groups() ? 3 : 1, PointerType::getUnqual(context));
  if (!source.has_groups()) parameters.append(4, Type::getInt64Ty(context));
  Function& function =
      pool.create(FunctionType::get(Type::getVoidTy(context), parameters, false), source.loop->getName() + ".falx");
  function.addParamAttr(0, Attribute::NoAlias);
  function.addDereferenceableParamAttr(0, source.item->getParamDereferenceableBytes(0));
  function.addParamAttr(0, Attribute::getWithAlignment(context, source.item->getParamAlign(0).valueOrOne()));
  return function;
}

refusal compile(const kernel& source, function_pool& pool) {
  Function* whole = nullptr;
  if (refusal why = flatten(source, pool, whole)) return why;
  Function& function = create_loop_function(source, pool);
  SmallVector<std::string, 4> remarks;
  if (source.has_groups()) {
    group_program program;
    if (refusal why = cut_into_regions(source, pool, *whole, program)) return why;
    if (refusal why = emit_group_function(source, pool, program, function, remarks)) return why;
  } else {
    pool.run(pipeline::tidy, *whole);
    emit_range_function(source, pool, *whole, function, remarks);
  }
  inline_requested(function);
  pool.run(pipeline::finish, function);
  if (expand_math(function)) pool.run(pipeline::share, function);
  assert(none_of(all(function), [](const Value* each) { return calls(each, "falx."); }) && "a pseudo-function is left");
  allow_widest_vectors(function);
  // Without this, the code generator spills vectors across cache lines, to save a frame pointer.
  function.addFnAttr("stackrealign");
  function.addFnAttr(made_here);
  pool.keep(function);
  resolve(source, function);
  report(source, Twine(remarks.size()) + (remarks.size() == 1 ? " loop (" : " loops (") + join(remarks, "; ") + ")");
  return std::nullopt;
}

/// Runs before the module is optimised.
struct prepare_pass : PassInfoMixin<prepare_pass> {
  bool optimizes;

  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) const {
    if (const char* exports = std::getenv(agreed::exports_variable)) import_functions(module, exports);
    wrap_narrow_conversions(module);
    call_past_aliases(module);
    add_level_versions(module);
    set_kernels_apart(module);
    mark_local_atomics(module);
    const auto kernels = find_kernels(module);
    for (const kernel& each : kernels) {
      if (each.freedom == protocol::item_freedom::checked)
        keep_own_loop(each, "this is a checked build");
      else if (!optimizes || each.item->hasOptNone())
        keep_own_loop(each, "this build is not optimised");
      else
        detach_item(each);
    }
    protect_barriers(module);
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

/// Runs several times while each function is simplified.
struct size_pass : PassInfoMixin<size_pass> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager&) {
    return settle_sub_group_size(function) ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
  }
};

/// Runs just before each loop may be unrolled.
struct site_pass : PassInfoMixin<site_pass> {
  static PreservedAnalyses run(Loop& loop, LoopAnalysisManager&, LoopStandardAnalysisResults& results, LPMUpdater&) {
    mark_conditional_barriers(loop, results.DT);
    return PreservedAnalyses::all();
  }
};

/// Runs after inlining and simplification, and before LLVM's own vectorisers.
struct compile_pass : PassInfoMixin<compile_pass> {
  PassBuilder* builder;

  PreservedAnalyses run(Module& module, ModuleAnalysisManager& analyses) const {
    const auto kernels = find_kernels(module);
    if (kernels.empty()) return PreservedAnalyses::all();
    auto& function_analyses = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    for (const kernel& each : kernels) {
      function_pool pool(*each.item, *builder, function_analyses);
      if (const refusal why = compile(each, pool)) keep_own_loop(each, *why);
    }
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

/// Runs next, at every level. By now a kernel holds its own copy of what it shares with the host.
struct finish_pass : PassInfoMixin<finish_pass> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    lower_local_atomics(module);
    separate_floating_point_rules(module);
    assert(!verifyModule(module, &errs()));
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

/// Runs last, since the optimiser would undo it.
struct mask_pass : PassInfoMixin<mask_pass> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    for (Function& function : module) {
      if (!function.hasFnAttribute(made_here)) continue;
      (vector_bits(function) == 512 ? convert_masks_by_selecting : keep_masks_wide)(function);
      assert(!verifyFunction(function, &errs()));
    }
    return PreservedAnalyses::none();
  }
};

/// LLVM's vectoriser of straight code takes up to half of the build time of a large kernel, whose code is vectors
/// already.
bool is_worth_running(StringRef pass, const Any& unit) {
  constexpr unsigned largest = 5000;
  const auto* const* function = any_cast<const Function*>(&unit);
  return function == nullptr || pass != "SLPVectorizerPass" || !(*function)->hasFnAttribute(made_here) ||
         (*function)->getInstructionCount() <= largest;
}

void register_passes(PassBuilder& builder) {
  if (PassInstrumentationCallbacks* callbacks = builder.getPassInstrumentationCallbacks())
    callbacks->registerShouldRunOptionalPassCallback(is_worth_running);
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager& passes, OptimizationLevel, ThinOrFullLTOPhase) { passes.addPass(mask_pass{}); });
  builder.registerPipelineStartEPCallback([](ModulePassManager& passes, OptimizationLevel level) {
    passes.addPass(prepare_pass{{}, level != OptimizationLevel::O0});
  });
  builder.registerOptimizerEarlyEPCallback(
      [&builder](ModulePassManager& passes, OptimizationLevel level, ThinOrFullLTOPhase) {
        if (level != OptimizationLevel::O0) cantFail(builder.parsePassPipeline(passes, "falx-cpu,globaldce"));
        passes.addPass(finish_pass{});
      });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager& passes, OptimizationLevel) { passes.addPass(size_pass{}); });
  builder.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager& passes, OptimizationLevel) { passes.addPass(site_pass{}); });
  builder.registerPipelineParsingCallback(
      [](StringRef name, LoopPassManager& passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "falx-mark-sites") passes.addPass(site_pass{});
        return name == "falx-mark-sites";
      });
  builder.registerPipelineParsingCallback(
      [&builder](StringRef name, ModulePassManager& passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "falx-cpu") passes.addPass(compile_pass{{}, &builder});
        return name == "falx-cpu";
      });
}

} // namespace
} // namespace falx::cpu_passes

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx-cpu", "1", falx::cpu_passes::register_passes};
}
