// Marks the loops in which a GPU thread runs several items of a reduction.
#pragma once

#include <falx/core/config.hpp>

#if FALX_DETAIL_GPU_PASS
extern "C" void __falx_interleave();
extern "C" [[gnu::const]] bool __falx_interleaves();
#endif

namespace falx::detail {

/// Stands in a loop of a few rounds, each of which runs an item and folds its results into registers.
FALX_DETAIL_INLINE void interleave_rounds() {
#if FALX_DETAIL_GPU_PASS
  __falx_interleave();
#endif
}

/// Whether falx++ unrolls the kernel's marked loop so that no item's loads wait for another's stores. It does not if
/// the items store nothing: plain unrolling then does as well.
FALX_DETAIL_INLINE bool interleaves_rounds() {
#if FALX_DETAIL_GPU_PASS
  return __falx_interleaves();
#else
  return false;
#endif
}

} // namespace falx::detail
