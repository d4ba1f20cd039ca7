// What lets a GPU read neighbours in a local array with one instruction, though the array's place and shape are only
// known at run time.
#pragma once

#include <falx/core/config.hpp>

#include <cstddef>
#include <cstdint>

#if FALX_DETAIL_GPU_PASS
/// Returns `length`. falx++ gives the kernel a second version for when every such length is a multiple of its `step`.
extern "C" [[gnu::const]] std::size_t __falx_row_length(std::size_t length, std::size_t step);
#endif

namespace falx::detail {

/// The widest load of a GPU. Every local array starts at a multiple of it.
inline constexpr std::uint32_t local_array_alignment = 16;

/// `offset`, in a form that shows the compiler its alignment.
FALX_DETAIL_INLINE std::uint32_t aligned_local_offset(std::uint32_t offset) {
  return offload_pass ? offset & ~(local_array_alignment - 1) : offset;
}

/// `length`, which counts the elements in a row of a local array.
template <class T> FALX_DETAIL_INLINE std::size_t local_row_length(std::size_t length) {
#if FALX_DETAIL_GPU_PASS
  if constexpr (sizeof(T) < local_array_alignment && local_array_alignment % sizeof(T) == 0)
    return __falx_row_length(length, local_array_alignment / sizeof(T));
#endif
  return length;
}

} // namespace falx::detail
