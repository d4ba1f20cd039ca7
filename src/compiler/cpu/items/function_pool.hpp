// Makes, copies and optimises the functions of one kernel's translation.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

#include <llvm/IR/PassManager.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace llvm {
class PassBuilder;
class TargetLibraryInfo;
class TargetTransformInfo;
} // namespace llvm

namespace falx::cpu_passes {

enum class pipeline {
  after_inlining, ///< what the compiler would have done, had it inlined as much
  promote_only,   ///< promotes memory to values, and leaves the control flow as it is
  promote,        ///< promotes memory to values
  tidy,           ///< promotes memory to values, and folds
  scalarize,      ///< splits operations on short vectors
  canonical,      ///< the form that shape_analysis takes, in which each cycle has one entry
  share,          ///< computes equal values once
  finish          ///< prepares a generated function for the rest of the compiler's pipeline
};

/// Erases all functions it has made but the one to keep.
class function_pool {
public:
  /// New functions get the target, sanitizers and source position of `model`.
  function_pool(Function& model, PassBuilder& builder, FunctionAnalysisManager& analyses)
      : m_model(model), m_builder(builder), m_analyses(analyses) {}
  function_pool(const function_pool&) = delete;
  function_pool& operator=(const function_pool&) = delete;
  ~function_pool();

  /// A function with one empty block.
  Function& create(FunctionType* type, const Twine& name);
  Function& clone(Function& original, ValueToValueMapTy& copies);
  Function& clone(Function& original);
  void keep(Function& function) { erase(m_made, &function); }

  void run(pipeline passes, Function& function);

  /// For code with the widest vectors.
  const TargetTransformInfo& target();
  const TargetLibraryInfo& library() const;

private:
  Function& m_model;
  Function* m_wide_model = nullptr;
  PassBuilder& m_builder;
  FunctionAnalysisManager& m_analyses;
  SmallVector<Function*, 16> m_made;
};

/// The calls that inlining `call` has added to its function; nothing if it could not be inlined.
std::optional<SmallVector<CallBase*, 8>> inline_call(CallBase& call);

/// A call that inline_requested() will inline.
CallInst* call_inline(IRBuilderBase& builder, Function& callee, ArrayRef<Value*> arguments);
void inline_requested(Function& function);

/// Without this, the code generator splits 512-bit vectors in two on processors that prefer 256.
void allow_widest_vectors(Function& function);

/// Whether `function` is compiled for x86 processors with `feature`, such as "avx2".
bool has_feature(const Function& function, StringRef feature);

} // namespace falx::cpu_passes
