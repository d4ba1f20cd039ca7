// Chooses which values are computed again after a barrier, and which are kept in memory.
//
// An array costs one load for a vector of items, but hides that the value is evenly spaced over the lanes, so each
// access through it must test that again.
#pragma once

#include "compiler/cpu/analysis/prices.hpp"
#include "compiler/cpu/analysis/shapes.hpp"

namespace falx::cpu_passes {

class recomputation_model {
public:
  /// `across_group` is the analysis of `whole` for all items of a work-group.
  recomputation_model(Function& whole, const shape_analysis& across_group, const TargetTransformInfo& target);

  /// If so, each operand is uniform, or is computed again too.
  bool recomputes(const Instruction& value);

  /// What the stride of `value` along a row probably is.
  shape likely_stride(const Value& value) const { return m_along_row.guess(&value); }

private:
  double own_cost(const Instruction& value) const;
  bool is_cheap(const Instruction& value);

  const TargetTransformInfo& m_target;
  const shape_analysis& m_across_group;
  shape_analysis m_along_row;
  DenseMap<const Value*, bool> m_known;
};

} // namespace falx::cpu_passes
