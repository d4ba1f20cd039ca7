// A product of square matrices by rows. A work-group stages 128 rows and 128 columns of the operands in local memory,
// 64 bytes deep, and each of its eight sub-groups sums 64 x 32 of the result.
#pragma once

#include <cstddef>
#include <cstdint>

namespace falx::bench::gemm {

inline constexpr int block = 128;
inline constexpr int threads = 256;
inline constexpr int part_rows = 64;
inline constexpr int part_columns = 32;

struct alignas(16) chunk {
  std::uint32_t words[4];
};

template <std::size_t ElementBytes> struct tiling {
  static constexpr int per_chunk = sizeof(chunk) / ElementBytes;
  static constexpr int depth = 4 * per_chunk;
  // A chunk more in each row spreads the rows over the banks.
  static constexpr int left_stride = depth + per_chunk;
  static constexpr int right_stride = block + per_chunk;
  static constexpr int side = ElementBytes == 8 ? 8 : 16;
  static constexpr int step = ElementBytes == 1 ? 16 : 32 / ElementBytes;
};

enum class element : std::uint8_t { half, bfloat16, tf32, int8, float64 };

/// Returns when the kernel has ended.
void run_wmma(element type, const void* left, const void* right, void* result, int size);

} // namespace falx::bench::gemm
