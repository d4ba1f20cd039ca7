// Finds scattered accesses that take neighbouring fields, such as those of a float4. Each lane can do those in one
// instruction, and shuffles then sort the fields into vectors.
#pragma once

#include "compiler/cpu/analysis/shapes.hpp"

#include <deque>

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace falx::cpu_passes {

/// Loads, or stores, of one block and one type.
struct record {
  SmallVector<const Instruction*, 4> fields; ///< in the order of their addresses, without gaps
  unsigned leader;                           ///< the field at whose place in the block all may be done
  bool is_dense;                             ///< the lanes' records probably lie side by side
};

class record_analysis {
public:
  record_analysis(Function& function, const shape_analysis& shapes, const TargetLibraryInfo& library);

  /// The record that `access` is a field of, or null.
  const record* of(const Instruction& access) const { return m_of_field.lookup(&access); }

private:
  struct neighbours;
  void add(neighbours& found, const shape_analysis& shapes);

  std::deque<record> m_records;
  DenseMap<const Instruction*, const record*> m_of_field;
};

} // namespace falx::cpu_passes
