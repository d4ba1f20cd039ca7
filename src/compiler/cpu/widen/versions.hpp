// Chooses and builds the versions of an item function: for one item, for vectors of a row, or for sub-groups.
#pragma once

#include "compiler/cpu/items/kernel.hpp"

namespace falx::cpu_passes {

struct row_versions {
  struct version {
    Function* code;
    unsigned width;
    bool is_masked; ///< it takes the two or more items at the end of a row, as the `active` lanes
  };

  /// Widest first. Items that none accepts go to `single`.
  SmallVector<version, 3> vectors;
  Function* single;
  std::string remark; ///< for the report
};

row_versions make_row_versions(const kernel& source, function_pool& pool, Function& item);

/// These take the ids of their first lane.
struct sub_group_versions {
  Function* complete = nullptr; ///< for a full sub-group of live items of one row; may decline, and may be null
  Function* any = nullptr;
};

refusal make_sub_group_versions(const kernel& source, function_pool& pool, Function& item, sub_group_versions& made);

} // namespace falx::cpu_passes
