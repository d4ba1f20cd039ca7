// A work-item's share of a joint_matrix, in the layout of target/matrix_unit.hpp on every device.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/groups/group_functions.hpp>
#include <falx/target/matrix_unit.hpp>
#include <falx/target/tile_ops.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::matrices {

inline constexpr std::uint32_t lanes = 32;
inline constexpr std::uint32_t tile_rows = 8;
inline constexpr std::uint32_t runs_per_row = lanes / tile_rows;

struct coordinates {
  std::uint32_t row;
  std::uint32_t column;
};

template <class T, std::size_t Rows, std::size_t Columns, std::uint32_t RunLength> struct tiles {
  using value_type = T;
  using values = std::array<T, RunLength>;
  /// A word where it fits one, or the optimiser would take it apart and join it again in each round of a loop.
  using run = std::conditional_t<sizeof(values) == sizeof(std::uint32_t), std::uint32_t, values>;

  static constexpr std::uint32_t run_length = RunLength;
  static constexpr std::uint32_t tile_columns = runs_per_row * RunLength;
  static constexpr std::uint32_t down = Rows / tile_rows;
  static constexpr std::uint32_t across = Columns / tile_columns;
  static constexpr std::uint32_t count = down * across;
  static_assert(count != 0 && Rows % tile_rows == 0 && Columns % tile_columns == 0,
                "joint_matrix: M and N must be multiples of 8, and K of 16 for 8-bit elements, 8 for 16-bit ones, and "
                "4 for wider ones");

  run runs[count]; ///< one for each tile, by rows of tiles

  [[nodiscard]] FALX_DETAIL_INLINE values get(std::uint32_t tile) const { return std::bit_cast<values>(runs[tile]); }
  FALX_DETAIL_INLINE void set(std::uint32_t tile, const values& all) { runs[tile] = std::bit_cast<run>(all); }

  FALX_DETAIL_INLINE static constexpr coordinates corner_of(std::uint32_t tile) {
    return {tile / across * tile_rows, tile % across * tile_columns};
  }

  /// Where the run of `lane` starts within a tile.
  FALX_DETAIL_INLINE static constexpr coordinates start_of(std::uint32_t lane) {
    return {lane / runs_per_row, lane % runs_per_row * RunLength};
  }

  FALX_DETAIL_INLINE static constexpr std::uint32_t lane_of(coordinates at) {
    return (at.row % tile_rows * runs_per_row) + (at.column % tile_columns / RunLength);
  }

  /// The tile times run_length, plus the place in the run.
  FALX_DETAIL_INLINE static constexpr std::uint32_t index_of(coordinates at) {
    return (((at.row / tile_rows * across) + (at.column / tile_columns)) * RunLength) + (at.column % RunLength);
  }

  /// Sets each element to `value_at(tile, place in the run)`.
  FALX_DETAIL_INLINE void generate(const auto& value_at) {
    FALX_DETAIL_GPU_UNROLLED
    for (std::uint32_t tile = 0; tile < count; ++tile) {
      values made{};
      FALX_DETAIL_GPU_UNROLLED
      for (std::uint32_t i = 0; i < RunLength; ++i) made[i] = static_cast<T>(value_at(tile, i));
      set(tile, made);
    }
  }
};

template <class T>
concept Tiles = requires { T::run_length; };

/// With `Turned`, the rows of `from` are the columns of `to`.
template <bool Turned, Tiles From, Tiles To>
FALX_DETAIL_INLINE void convert([[maybe_unused]] const sycl::sub_group& group, const From& from, To& to) {
  if constexpr (!Turned && From::run_length == To::run_length) {
    to.generate([&](std::uint32_t tile, std::uint32_t i) { return from.get(tile)[i]; });
  } else {
    const coordinates start = To::start_of(group.get_local_linear_id());
    to.generate([&](std::uint32_t tile, std::uint32_t i) {
      const coordinates own{To::corner_of(tile).row + start.row, To::corner_of(tile).column + start.column + i};
      const coordinates source = Turned ? coordinates{own.column, own.row} : own;
      const From theirs = sycl::select_from_group(group, from, From::lane_of(source));
      const std::uint32_t index = From::index_of(source);
      return theirs.get(index / From::run_length)[index % From::run_length];
    });
  }
}

} // namespace falx::detail::matrices
