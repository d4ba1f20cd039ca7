// The one place where an index into an accessor is checked. strided_view calls it only in checked mode.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/id.hpp>
#include <falx/core/range.hpp>

namespace falx::detail {

/// Whether `index` is within `extent`. A view that is told "no" uses its first element instead.
template <int Dimensions>
FALX_DETAIL_INLINE bool check_index(const sycl::id<Dimensions>& index, const sycl::range<Dimensions>& extent) {
  for (int d = 0; d < Dimensions; ++d)
    if (index[d] >= extent[d]) __builtin_trap();
  return true;
}

} // namespace falx::detail
