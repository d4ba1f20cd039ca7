// Chooses which values are computed again after a barrier, and which are kept in memory.
//
// An array costs one load for a vector of items, but hides that the value is evenly spaced over the lanes, and so
// turns each access through it into a gather.
#pragma once

#include "compiler/cpu/analysis/shapes.hpp"

namespace falx::cpu_passes {

class recomputation_model {
public:
  /// `across_group` is the analysis of `whole` for all items of a work-group.
  recomputation_model(Function& whole, const shape_analysis& across_group);

  /// If so, each operand is uniform, or is computed again too.
  bool recomputes(const Instruction& value);

private:
  unsigned own_cost(const Instruction& value) const;
  bool is_cheap(const Instruction& value);

  const shape_analysis& m_across_group;
  shape_analysis m_along_row;
  DenseMap<const Value*, bool> m_known;
};

} // namespace falx::cpu_passes
