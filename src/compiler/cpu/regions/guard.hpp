// Turns `if (local_id < bound)` around all that a region does into the bounds of its loop.
//
//   before:  for x in [0, width):              %low = icmp ult i64 %x, %half
//                                              br i1 %low, label %busy, label %done
//   after:   for x in [0, min(%half, width)):  br label %busy
#pragma once

#include "compiler/cpu/items/function_pool.hpp"

namespace falx::cpu_passes {

class guard {
public:
  /// The test of x against a uniform bound, if `item` has one that leaves the other items idle.
  static std::optional<guard> find(Function& item);

  /// A copy of the item function for the items that pass the test, or for the idle ones.
  Function& specialize(function_pool& pool, bool passes) const;

  bool admits_one_item() const { return m_passes_if == CmpInst::ICMP_EQ; }

  /// The [begin, end) of the x that pass, within [0, width). `arguments` are those of the item function.
  std::pair<Value*, Value*> emit_bounds(IRBuilderBase& builder, ArrayRef<Value*> arguments, Value* width) const;

private:
  ICmpInst* m_test = nullptr;
  bool m_result_that_passes = true;
  CmpInst::Predicate m_passes_if{}; ///< with x on the left
  Value* m_bound = nullptr;
};

} // namespace falx::cpu_passes
