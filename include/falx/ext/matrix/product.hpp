// Adds the product of two matrices to a third: on the target's matrix unit, or else by shuffles.
#pragma once

#include <falx/core/config.hpp>
#include <falx/ext/matrix/tiles.hpp>
#include <falx/target/matrix_unit.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

namespace falx::detail::matrices {

/// The bits of a float that a tf32 has.
inline constexpr std::uint32_t tf32_bits = 0xFFFF'E000;

template <product_kind Kind, class Unit, Tiles Sums, Tiles Left, Tiles Right>
FALX_DETAIL_INLINE void multiply_on_unit(Sums& sums, const Left& left, const Right& right) {
  constexpr std::uint32_t inner = Left::across;
  constexpr std::uint32_t depth = inner % Unit::depth(Kind) == 0 ? Unit::depth(Kind) : 1;
  FALX_DETAIL_GPU_UNROLLED
  for (std::uint32_t k = 0; k < inner; k += depth) {
    FALX_DETAIL_GPU_UNROLLED
    for (std::uint32_t m = 0; m < Sums::down; m += 2) {
      const bool has_bottom = m + 1 < Sums::down;
      const auto* const top = &left.runs[(m * inner) + k];
      FALX_DETAIL_GPU_UNROLLED
      for (std::uint32_t n = 0; n < Sums::across; ++n) {
        auto* const own = &sums.runs[(m * Sums::across) + n];
        typename Sums::run bottom = has_bottom ? own[Sums::across] : typename Sums::run{};
        Unit::template multiply<Kind, depth>(*own, bottom, top, has_bottom ? top + inner : top,
                                             &right.runs[(n * inner) + k]);
        if (has_bottom) own[Sums::across] = bottom;
      }
    }
  }
}

/// Integers wrap around, and tf32 drops its last bits, as on a tensor core.
template <product_kind Kind, class Sum, class T> FALX_DETAIL_INLINE Sum widen(T x) {
  if constexpr (Kind == product_kind::tf32)
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) & tf32_bits);
  else
    return static_cast<Sum>(x);
}

template <product_kind Kind, Tiles Sums, Tiles Left, Tiles Right>
FALX_DETAIL_INLINE void multiply_by_shuffles(const sycl::sub_group& group, Sums& sums, const Left& left,
                                             const Right& right) {
  using result = typename Sums::value_type;
  using sum = std::conditional_t<std::is_integral_v<result>, std::uint32_t,
                                 std::conditional_t<std::is_same_v<result, double>, double, float>>;
  constexpr std::uint32_t inner = Left::across;
  sum totals[Sums::count][Sums::run_length];
  for (std::uint32_t tile = 0; tile < Sums::count; ++tile)
    for (std::uint32_t i = 0; i < Sums::run_length; ++i) totals[tile][i] = static_cast<sum>(sums.get(tile)[i]);

  const coordinates start = Sums::start_of(group.get_local_linear_id());
  for (std::uint32_t part = 0; part < runs_per_row; ++part) {
    const Left rows = sycl::select_from_group(group, left, (start.row * runs_per_row) + part);
    for (std::uint32_t i = 0; i < Sums::run_length; ++i) {
      const Right columns = sycl::select_from_group(group, right, ((start.column + i) * runs_per_row) + part);
      for (std::uint32_t tile = 0; tile < Sums::count; ++tile) {
        for (std::uint32_t k = 0; k < inner; ++k) {
          const auto x = rows.get((tile / Sums::across * inner) + k);
          const auto y = columns.get((tile % Sums::across * inner) + k);
          for (std::uint32_t j = 0; j < Left::run_length; ++j)
            totals[tile][i] += widen<Kind, sum>(x[j]) * widen<Kind, sum>(y[j]);
        }
      }
    }
  }
  sums.generate([&](std::uint32_t tile, std::uint32_t i) { return totals[tile][i]; });
}

template <product_kind Kind, class Unit = target::matrix_unit, Tiles Sums, Tiles Left, Tiles Right>
FALX_DETAIL_INLINE void multiply([[maybe_unused]] const sycl::sub_group& group, Sums& sums, const Left& left,
                                 const Right& right) {
  if constexpr (Unit::depth(Kind) != 0)
    multiply_on_unit<Kind, Unit>(sums, left, right);
  else
    multiply_by_shuffles<Kind>(group, sums, left, right);
}

} // namespace falx::detail::matrices
