// NVIDIA's tensor cores. Unlike those of wmma, the registers of mma have a documented layout. See ../matrix_unit.hpp.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/architecture.hpp>
#include <falx/target/matrix_unit.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

// Four sums in registers of the class SUM, by an instruction of the shape SHALLOW or, for a depth of 2, DEEP.
#define FALX_DETAIL_MMA(SHALLOW, DEEP, TYPES, SUM)                                                                     \
  if constexpr (Depth == 1)                                                                                            \
    asm("mma.sync.aligned." SHALLOW ".row.col." TYPES " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"           \
        : SUM(top[0]), SUM(top[1]), SUM(bottom[0]), SUM(bottom[1])                                                     \
        : "r"(left_top[0]), "r"(left_bottom[0]), "r"(right[0]));                                                       \
  else                                                                                                                 \
    asm("mma.sync.aligned." DEEP ".row.col." TYPES " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"  \
        : SUM(top[0]), SUM(top[1]), SUM(bottom[0]), SUM(bottom[1])                                                     \
        : "r"(left_top[0]), "r"(left_bottom[0]), "r"(left_top[1]), "r"(left_bottom[1]), "r"(right[0]), "r"(right[1]))

namespace falx::detail::nvptx {

struct matrix_unit : no_matrix_unit {
  using word = std::uint32_t;

  static constexpr std::size_t depth(product_kind kind) {
    using enum product_kind;
    if (kind == other) return 0;
    if (target::compute_capability >= 80) return kind == float64 ? 1 : 2;
    return target::compute_capability >= 75 && (kind == half || kind == half_to_float) ? 1 : 0;
  }

  static constexpr bool moves_tiles = target::compute_capability >= 75;

  template <product_kind Kind, std::size_t Depth, class Sums, class Run>
  FALX_DETAIL_INLINE static void multiply(Sums& top, Sums& bottom, const Run* left_top, const Run* left_bottom,
                                          const Run* right) {
    using enum product_kind;
    if constexpr (Kind == half_to_float) {
      FALX_DETAIL_MMA("m16n8k8", "m16n8k16", "f32.f16.f16.f32", "+f");
    } else if constexpr (Kind == bfloat16) {
      FALX_DETAIL_MMA("m16n8k8", "m16n8k16", "f32.bf16.bf16.f32", "+f");
    } else if constexpr (Kind == tf32) {
      FALX_DETAIL_MMA("m16n8k4", "m16n8k8", "f32.tf32.tf32.f32", "+f");
    } else if constexpr (Kind == int8) {
      FALX_DETAIL_MMA("m16n8k16", "m16n8k32", "s32.s8.s8.s32", "+r");
    } else if constexpr (Kind == uint8) {
      FALX_DETAIL_MMA("m16n8k16", "m16n8k32", "s32.u8.u8.s32", "+r");
    } else if constexpr (Kind == float64) {
      multiply_doubles(top, left_top[0][0], right[0][0]);
      multiply_doubles(bottom, left_bottom[0][0], right[0][0]);
    } else if constexpr (Depth == 1) {
      asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
          : "+r"(top), "+r"(bottom)
          : "r"(left_top[0]), "r"(left_bottom[0]), "r"(right[0]));
    } else {
      asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
          : "+r"(top), "+r"(bottom)
          : "r"(left_top[0]), "r"(left_bottom[0]), "r"(left_top[1]), "r"(left_bottom[1]), "r"(right[0]), "r"(right[1]));
    }
  }

  template <bool Transposed> FALX_DETAIL_INLINE static std::array<word, 4> load_local(const void* row) {
    const word address = local_address(row);
    std::array<word, 4> runs{};
    if constexpr (Transposed)
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(runs[0]), "=r"(runs[1]), "=r"(runs[2]), "=r"(runs[3])
                   : "r"(address)
                   : "memory");
    else
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(runs[0]), "=r"(runs[1]), "=r"(runs[2]), "=r"(runs[3])
                   : "r"(address)
                   : "memory");
    return runs;
  }

  // ldmatrix turns pairs of bytes over, so a lane gets the runs of two neighbouring columns, and passes both on.
  FALX_DETAIL_INLINE static std::array<word, 2> load_local_bytes(word lane, const void* first, std::size_t stride) {
    // In this order, rows that are an odd multiple of 16 bytes apart lie in different banks.
    const word row = (lane / 2 % 4 * 4) + (((lane / 8) ^ (lane / 4)) % 2 * 2) + (lane % 2);
    word one = 0;
    word other = 0;
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(one), "=r"(other)
                 : "r"(local_address(static_cast<const std::byte*>(first) + (row * stride)))
                 : "memory");
    const word bytes = 0x6420U ^ (lane / 2 % 2 * 0x4444U) ^ (lane / 16 * 0x1111U);
    const bool is_odd = lane / 4 % 2 != 0;
    const word source = (lane / 8 * 4) + (is_odd ? 16 : 0) + (lane % 4);
    const word straight = __nvvm_shfl_sync_idx_i32(~0U, __nvvm_prmt(one, other, bytes), source, 31);
    const word crossed = __nvvm_shfl_sync_idx_i32(~0U, __nvvm_prmt(one, other, bytes ^ 0x1111U), source ^ 16U, 31);
    return {is_odd ? crossed : straight, is_odd ? straight : crossed};
  }

  FALX_DETAIL_INLINE static word transpose(word run) {
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(run));
    return run;
  }

private:
  FALX_DETAIL_INLINE static word local_address(const void* pointer) {
    return static_cast<word>(reinterpret_cast<std::uintptr_t>((__attribute__((address_space(3))) const void*)pointer));
  }

  FALX_DETAIL_INLINE static void multiply_doubles(std::array<double, 2>& sums, double left, double right) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(sums[0]), "+d"(sums[1])
        : "d"(left), "d"(right));
  }
};

} // namespace falx::detail::nvptx

#undef FALX_DETAIL_MMA

namespace falx::detail::target {
using matrix_unit = nvptx::matrix_unit;
} // namespace falx::detail::target
