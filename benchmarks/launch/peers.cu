#include "peers.hpp"

#include <cuda.h>

namespace peers {
namespace {

cudaStream_t stream() {
  static const cudaStream_t made = [] {
    cudaStream_t each = nullptr;
    cudaStreamCreateWithFlags(&each, cudaStreamNonBlocking);
    return each;
  }();
  return made;
}

template <class Function> Function* from_driver(const char* name) {
  void* address = nullptr;
  cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault);
  return reinterpret_cast<Function*>(address);
}

__global__ void triad(float* a, const float* b, const float* c, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + 3 * c[i];
}

__global__ void wide_triad(float4* __restrict__ a, const float4* __restrict__ b, const float4* __restrict__ c,
                           unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float4 x = b[i];
  const float4 y = c[i];
  a[i] = {x.x + 3 * y.x, x.y + 3 * y.y, x.z + 3 * y.z, x.w + 3 * y.w};
}

__global__ void tiled_matmul(float* c, const float* a, const float* b, std::size_t n) {
  __shared__ float from_a[tile][tile];
  __shared__ float from_b[tile][tile];
  const std::size_t row = blockIdx.y * tile + threadIdx.y;
  const std::size_t column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (std::size_t base = 0; base < n; base += tile) {
    from_a[threadIdx.y][threadIdx.x] = a[row * n + base + threadIdx.x];
    from_b[threadIdx.y][threadIdx.x] = b[(base + threadIdx.y) * n + column];
    __syncthreads();
    for (unsigned k = 0; k < tile; ++k) sum += from_a[threadIdx.y][k] * from_b[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void increment(int* count) { ++*count; }

} // namespace

void cuda_triad(float* a, const float* b, const float* c, std::size_t n) {
  triad<<<static_cast<unsigned>((n + 255) / 256), 256, 0, stream()>>>(a, b, c, n);
  cudaStreamSynchronize(stream());
}

void cuda_wide_triad(float* a, const float* b, const float* c, std::size_t n) {
  const auto vectors = static_cast<unsigned>(n / 4);
  wide_triad<<<(vectors + 255) / 256, 256, 0, stream()>>>(
      reinterpret_cast<float4*>(a), reinterpret_cast<const float4*>(b), reinterpret_cast<const float4*>(c), vectors);
  cudaStreamSynchronize(stream());
}

void cuda_tiled_matmul(float* c, const float* a, const float* b, std::size_t n) {
  const auto tiles = static_cast<unsigned>(n / tile);
  tiled_matmul<<<dim3(tiles, tiles), dim3(tile, tile), 0, stream()>>>(c, a, b, n);
  cudaStreamSynchronize(stream());
}

void driver_launch_and_wait(int* count, std::size_t launches) {
  static auto* const launch = from_driver<decltype(cuLaunchKernel)>("cuLaunchKernel");
  static auto* const wait = from_driver<decltype(cuStreamSynchronize)>("cuStreamSynchronize");
  cudaFunction_t function = nullptr;
  cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(increment));
  const cudaStream_t line = stream();
  void* arguments[] = {&count};
  for (std::size_t i = 0; i < launches; ++i) {
    launch(function, 1, 1, 1, 1, 1, 1, 0, line, arguments, nullptr);
    wait(line);
  }
}

} // namespace peers
