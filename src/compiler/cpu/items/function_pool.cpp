#include "compiler/cpu/items/function_pool.hpp"

#include "compiler/cpu/widen/vector_math.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::cpu_passes {
namespace {

constexpr StringLiteral inline_request = "falx-inline";

std::string text_of(pipeline passes) {
  const std::string combine = "instcombine<no-verify-fixpoint>";
  const std::string tidy = "sroa,early-cse<memssa>," + combine + ",simplifycfg,adce";
  switch (passes) {
  case pipeline::after_inlining:
    return tidy + ",jump-threading,correlated-propagation,loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion," +
           "falx-mark-sites,loop-unroll-full),sroa,gvn," + combine + ",simplifycfg";
  case pipeline::promote_only: return "mem2reg";
  case pipeline::promote: return "mem2reg,adce,simplifycfg";
  case pipeline::tidy: return tidy;
  case pipeline::scalarize: return "scalarizer<load-store>,early-cse,instsimplify,adce";
  case pipeline::canonical: return "lower-switch,unreachableblockelim,fix-irreducible,loop-simplify,lcssa";
  case pipeline::share: return "early-cse";
  case pipeline::finish: return tidy + ",loop-mssa(licm),early-cse<memssa>";
  }
  llvm_unreachable("unknown pipeline");
}

} // namespace

function_pool::~function_pool() {
  for (Function* function : m_made) function->dropAllReferences(); // they call each other
  for (Function* function : m_made) {
    assert(function->use_empty() && "a function that is kept still calls a version");
    m_analyses.clear(*function, function->getName());
    function->eraseFromParent();
  }
}

Function& function_pool::create(FunctionType* type, const Twine& name) {
  Function& function = *Function::Create(type, GlobalValue::InternalLinkage, name, m_model.getParent());
  for (const Attribute attribute : m_model.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() ||
        is_contained({Attribute::UWTable, Attribute::MustProgress, Attribute::OptimizeForSize, Attribute::StrictFP,
                      Attribute::SanitizeAddress, Attribute::SanitizeThread, Attribute::SanitizeMemory},
                     attribute.getKindAsEnum()))
      function.addFnAttr(attribute);
  if (DISubprogram* scope = m_model.getSubprogram()) {
    DISubprogram* own = MDNode::replaceWithDistinct(scope->clone());
    own->replaceRetainedNodes(MDTuple::get(function.getContext(), {}));
    function.setSubprogram(own);
  }
  BasicBlock::Create(function.getContext(), "", &function);
  return *m_made.emplace_back(&function);
}

Function& function_pool::clone(Function& original, ValueToValueMapTy& copies) {
  return *m_made.emplace_back(CloneFunction(&original, copies));
}

Function& function_pool::clone(Function& original) {
  ValueToValueMapTy copies;
  return clone(original, copies);
}

void function_pool::run(pipeline passes, Function& function) {
  // Each stage ends with a call of this. The optimiser could hide a stage's fault, so look before it runs.
  assert(!verifyFunction(function, &errs()));
  FunctionPassManager manager;
  cantFail(m_builder.parsePassPipeline(manager, text_of(passes)));
  manager.run(function, m_analyses);
  m_analyses.clear(function, function.getName()); // the caller goes on to change it
}

const TargetTransformInfo& function_pool::target() {
  if (m_wide_model == nullptr) {
    m_wide_model = &create(m_model.getFunctionType(), "falx.model");
    allow_widest_vectors(*m_wide_model);
    new UnreachableInst(m_model.getContext(), &m_wide_model->getEntryBlock());
  }
  return m_analyses.getResult<TargetIRAnalysis>(*m_wide_model);
}

const TargetLibraryInfo& function_pool::library() const { return m_analyses.getResult<TargetLibraryAnalysis>(m_model); }

std::optional<SmallVector<CallBase*, 8>> inline_call(CallBase& call) {
  InlineFunctionInfo info;
  if (!InlineFunction(call, info).isSuccess()) return std::nullopt;
  return info.InlinedCallSites;
}

CallInst* call_inline(IRBuilderBase& builder, Function& callee, ArrayRef<Value*> arguments) {
  CallInst* call = builder.CreateCall(&callee, arguments);
  call->addFnAttr(Attribute::get(call->getContext(), inline_request));
  return call;
}

void inline_requested(Function& function) {
  SmallVector<CallBase*, 16> calls = all<CallBase>(function);
  while (!calls.empty()) {
    CallBase* call = calls.pop_back_val();
    if (!call->hasFnAttr(inline_request)) continue;
    // Each would leave alias scopes behind, and the caller knows as much of its own parameters.
    Function& callee = *call->getCalledFunction();
    if (callee.getFunctionType() == item_function_type(callee.getContext()))
      for (Argument& each : callee.args()) each.removeAttr(Attribute::NoAlias);
    if (const auto inner = inline_call(*call)) calls.append(*inner);
  }
}

void allow_widest_vectors(Function& function) {
  function.addFnAttr("min-legal-vector-width", std::to_string(vector_bits(function)));
}

bool has_feature(const Function& function, StringRef feature) {
  SmallVector<StringRef, 64> features;
  function.getFnAttribute("target-features").getValueAsString().split(features, ',');
  return function.getParent()->getTargetTriple().isX86() && is_contained(features, ("+" + feature).str());
}

} // namespace falx::cpu_passes
