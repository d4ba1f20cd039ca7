// Moves tiles from and to memory. `stride` counts elements from one row to the next or, with `ByColumns`, from one
// column to the next.
#pragma once

#include <falx/core/config.hpp>
#include <falx/ext/matrix/tiles.hpp>
#include <falx/target/matrix_unit.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail::matrices {

template <bool ByColumns> FALX_DETAIL_INLINE std::size_t offset_of(coordinates at, std::size_t stride) {
  return ByColumns ? (at.column * stride) + at.row : (at.row * stride) + at.column;
}

/// A device that gains by it takes a whole run in one access, so the run must be aligned.
template <class Run, class T> FALX_DETAIL_INLINE T* as_run(T* first) {
  if constexpr (target::joins_aligned_accesses) return static_cast<T*>(__builtin_assume_aligned(first, sizeof(Run)));
  return first;
}

/// A product takes a left operand's tiles in pairs, one above the other, and in neighbouring registers.
template <bool IsLeft, Tiles Matrix> FALX_DETAIL_INLINE constexpr std::uint32_t tile_in_turn(std::uint32_t turn) {
  if (!IsLeft || Matrix::down % 2 != 0) return turn;
  const std::uint32_t pair = turn / 2;
  return (((pair / Matrix::across * 2) + (turn % 2)) * Matrix::across) + (pair % Matrix::across);
}

template <bool ByColumns, bool IsLeft, class Unit, Tiles Matrix>
FALX_DETAIL_INLINE void load_four_at_a_time(std::uint32_t lane, Matrix& matrix, const typename Matrix::value_type* from,
                                            std::size_t stride) {
  FALX_DETAIL_GPU_UNROLLED
  for (std::uint32_t first = 0; first < Matrix::count; first += 4) {
    const std::uint32_t tile = tile_in_turn<IsLeft, Matrix>((first + (lane / tile_rows)) % Matrix::count);
    const auto runs = Unit::template load_local<ByColumns>(
        from + offset_of<ByColumns>(Matrix::corner_of(tile), stride) + (lane % tile_rows * stride));
    FALX_DETAIL_GPU_UNROLLED
    for (std::uint32_t i = 0; i < 4; ++i)
      if (first + i < Matrix::count) matrix.runs[tile_in_turn<IsLeft, Matrix>(first + i)] = runs[i];
  }
}

template <bool ByColumns, bool IsLocal, bool IsLeft = false, class Unit = target::matrix_unit, Tiles Matrix>
FALX_DETAIL_INLINE void load(std::uint32_t lane, Matrix& matrix, const typename Matrix::value_type* from,
                             std::size_t stride) {
  using run = typename Matrix::run;
  constexpr bool unit_takes_it =
      Unit::moves_tiles && sizeof(run) == sizeof(std::uint32_t) && (!ByColumns || sizeof(*from) == 2);
  if constexpr (unit_takes_it && IsLocal) {
    load_four_at_a_time<ByColumns, IsLeft, Unit>(lane, matrix, from, stride);
  } else if constexpr (Unit::moves_tiles && IsLocal && ByColumns && sizeof(*from) == 1 && Matrix::down % 2 == 0) {
    FALX_DETAIL_GPU_UNROLLED
    for (std::uint32_t turn = 0; turn < Matrix::count; turn += 2) {
      const std::uint32_t top = tile_in_turn<true, Matrix>(turn);
      const auto runs = Unit::load_local_bytes(lane, from + offset_of<true>(Matrix::corner_of(top), stride), stride);
      matrix.runs[top] = runs[0];
      matrix.runs[top + Matrix::across] = runs[1];
    }
  } else if constexpr (unit_takes_it || !ByColumns) {
    from += offset_of<false>(Matrix::start_of(lane), stride);
    FALX_DETAIL_GPU_UNROLLED
    for (std::uint32_t tile = 0; tile < Matrix::count; ++tile) {
      run& own = matrix.runs[tile];
      __builtin_memcpy(static_cast<void*>(&own),
                       as_run<run>(from + offset_of<ByColumns>(Matrix::corner_of(tile), stride)), sizeof(run));
      if constexpr (ByColumns) own = Unit::transpose(own);
    }
  } else {
    from += offset_of<true>(Matrix::start_of(lane), stride);
    matrix.generate([&](std::uint32_t tile, std::uint32_t i) {
      return from[offset_of<true>(Matrix::corner_of(tile), stride) + (i * stride)];
    });
  }
}

template <bool ByColumns, Tiles Matrix>
FALX_DETAIL_INLINE void store(std::uint32_t lane, const Matrix& matrix, typename Matrix::value_type* to,
                              std::size_t stride) {
  using run = typename Matrix::run;
  to += offset_of<ByColumns>(Matrix::start_of(lane), stride);
  FALX_DETAIL_GPU_UNROLLED
  for (std::uint32_t tile = 0; tile < Matrix::count; ++tile) {
    auto* const first = to + offset_of<ByColumns>(Matrix::corner_of(tile), stride);
    if constexpr (ByColumns) {
      FALX_DETAIL_GPU_UNROLLED
      for (std::uint32_t i = 0; i < Matrix::run_length; ++i) first[i * stride] = matrix.get(tile)[i];
    } else {
      __builtin_memcpy(static_cast<void*>(as_run<run>(first)), &matrix.runs[tile], sizeof(run));
    }
  }
}

} // namespace falx::detail::matrices
