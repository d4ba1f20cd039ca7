// Cuts a kernel at its work-group barriers into item functions that all items run in turn.
//
//   before:  %p = getelementptr float, ptr %data, i64 %x       after, region 0:  ...
//            %own = load float, ptr %p                                           store %own -> workspace[%x]
//            %scale = load float, ptr %data                                      store %scale -> outputs
//            <cut>                                                    region 1:  %p = getelementptr ...    ; again
//            %product = fmul float %own, %scale                                  %own = load workspace[%x]
//            store float %product, ptr %p                                        %scale = load inputs
#pragma once

#include "compiler/cpu/items/collectives.hpp"

namespace falx::cpu_passes {

struct region {
  Function* code = nullptr;
  collective before;
  SmallVector<unsigned, 2> successors; ///< regions, or protocol::no_region
  /// With several successors, each item leaves its own in `group_program::choices`; or else all leave the same one in
  /// the first byte of the outputs.
  bool items_choose = false;
};

struct group_program {
  SmallVector<region, 4> regions;
  byte_layout workspace;
  /// Each item has a frame of this size for its large variables. The frames go downwards from the workspace's address,
  /// so that they take only what this launch's work-groups need, and all offsets are constants.
  std::uint64_t frame_bytes = 0;
  byte_layout outputs;
  std::uint64_t choices = 0; ///< an offset in the workspace, if any region's items choose
};

/// Uses up `whole`. Of the values that outlive a cut, the uniform ones pass through the outputs, those that follow
/// cheaply from the ids are computed again, and the rest get an array in the workspace, as do private variables.
refusal cut_into_regions(const kernel& source, function_pool& pool, Function& whole, group_program& program);

} // namespace falx::cpu_passes
