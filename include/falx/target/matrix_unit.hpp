// The hardware that multiplies small matrices, where a target has any.
//
// A sub-group of 32 holds a matrix as tiles of 8 rows. Lane l has a run of neighbouring elements of row l / 4, the
// (l % 4)-th of that row's four. The rows of a right operand are the columns of the matrix.
#pragma once

#include <falx/core/config.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// The type of the operands, and for half also that of the sums.
enum class product_kind : std::uint8_t { other, half, half_to_float, bfloat16, tf32, int8, uint8, float64 };

/// A target's unit derives from this. It declares the functions that the constants promise:
///
///   multiply<Kind, Depth>(top, bottom, left_top, left_bottom, right) adds to two tiles of sums, one above the other,
///     the products of `Depth` tiles of each operand.
///   load_local<Transposed>(row) gives four tiles of 16 bytes a row; lane l passes the address of row l % 8 of
///     tile l / 8.
///   load_local_bytes(lane, first, stride) turns 16 x 16 bytes over, and gives them as two tiles, one above the other.
///   transpose(run) turns a tile of 16-bit elements over.
struct no_matrix_unit {
  /// The greatest `Depth` that multiply() takes; 0 if there is none for `kind`.
  static constexpr std::size_t depth(product_kind) { return 0; }
  static constexpr bool moves_tiles = false;
};

} // namespace falx::detail

#if FALX_DETAIL_GPU_PASS && defined(__NVPTX__)
#include <falx/target/nvptx/matrix_unit.hpp>
#else
namespace falx::detail::target {
using matrix_unit = no_matrix_unit;
} // namespace falx::detail::target
#endif
