#include "peers.hpp"

#include <cuda_bf16.h>
#include <mma.h>

namespace falx::bench::gemm {
namespace {

namespace wmma = nvcuda::wmma;

template <class Operand, class T, class Sum>
__global__ void __launch_bounds__(threads) multiply(const T* a, const T* b, Sum* c, int size) {
  using t = tiling<sizeof(T)>;
  __shared__ alignas(32) T left[block * t::left_stride];
  __shared__ alignas(32) T right[t::depth * t::right_stride];
  const int thread = threadIdx.x;
  const int row = thread / 32 / (block / part_columns) * part_rows;
  const int column = thread / 32 % (block / part_columns) * part_columns;
  a += blockIdx.y * block * size;
  b += blockIdx.x * block;
  c += (blockIdx.y * block + row) * size + blockIdx.x * block + column;

  wmma::fragment<wmma::accumulator, t::side, t::side, t::step, Sum> sums[part_rows / t::side][part_columns / t::side];
  for (auto& each_row : sums)
    for (auto& each : each_row) wmma::fill_fragment(each, Sum{});
  for (int first = 0; first < size; first += t::depth) {
    for (int turn = 0; turn < block * t::depth / t::per_chunk / threads; ++turn) {
      const unsigned i = (turn * threads + thread) * t::per_chunk;
      *reinterpret_cast<chunk*>(&left[i / t::depth * t::left_stride + i % t::depth]) =
          *reinterpret_cast<const chunk*>(&a[i / t::depth * size + first + i % t::depth]);
      *reinterpret_cast<chunk*>(&right[i / block * t::right_stride + i % block]) =
          *reinterpret_cast<const chunk*>(&b[(first + i / block) * size + i % block]);
    }
    __syncthreads();
    for (int k = 0; k < t::depth; k += t::step) {
      wmma::fragment<wmma::matrix_b, t::side, t::side, t::step, Operand, wmma::row_major> y[part_columns / t::side];
      for (int n = 0; n < part_columns / t::side; ++n)
        wmma::load_matrix_sync(y[n], &right[k * t::right_stride + column + n * t::side], t::right_stride);
      for (int m = 0; m < part_rows / t::side; ++m) {
        wmma::fragment<wmma::matrix_a, t::side, t::side, t::step, Operand, wmma::row_major> x;
        wmma::load_matrix_sync(x, &left[(row + m * t::side) * t::left_stride + k], t::left_stride);
        for (int n = 0; n < part_columns / t::side; ++n) wmma::mma_sync(sums[m][n], x, y[n], sums[m][n]);
      }
    }
    __syncthreads();
  }
  for (int m = 0; m < part_rows / t::side; ++m)
    for (int n = 0; n < part_columns / t::side; ++n)
      wmma::store_matrix_sync(c + m * t::side * size + n * t::side, sums[m][n], size, wmma::mem_row_major);
}

template <class Operand, class T, class Sum> void run(const void* a, const void* b, void* c, int size) {
  multiply<Operand><<<dim3(size / block, size / block), threads>>>(static_cast<const T*>(a), static_cast<const T*>(b),
                                                                   static_cast<Sum*>(c), size);
  cudaDeviceSynchronize();
}

} // namespace

void run_wmma(element type, const void* left, const void* right, void* result, int size) {
  switch (type) {
  case element::half: return run<__half, __half, float>(left, right, result, size);
  case element::bfloat16: return run<__nv_bfloat16, __nv_bfloat16, float>(left, right, result, size);
  case element::tf32: return run<wmma::precision::tf32, float, float>(left, right, result, size);
  case element::int8: return run<signed char, signed char, int>(left, right, result, size);
  case element::float64: return run<double, double, double>(left, right, result, size);
  }
}

} // namespace falx::bench::gemm
