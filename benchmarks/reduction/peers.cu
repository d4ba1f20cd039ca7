#include "peers.hpp"

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace peers {
namespace {

/// Taken once, so that no peer is timed for an allocation or a query of its needs.
struct workspace {
  static constexpr std::size_t bytes = std::size_t{64} << 20U;

  workspace() {
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMalloc(&temporary, bytes);
    cudaMalloc(&partials, bytes);
  }

  cudaStream_t stream = nullptr;
  void* temporary = nullptr;
  float* partials = nullptr;
};

const workspace& shared_workspace() {
  static const workspace made;
  return made;
}

template <class Call> void run_cub(Call call) {
  const workspace& space = shared_workspace();
  std::size_t bytes = workspace::bytes;
  call(space.temporary, bytes, space.stream);
  cudaStreamSynchronize(space.stream);
}

struct add_pairs {
  __device__ double2 operator()(double2 x, double2 y) const { return {x.x + y.x, x.y + y.y}; }
};

struct product_at {
  const float* a;
  const float* b;
  __device__ float operator()(int i) const { return a[i] * b[i]; }
};

constexpr unsigned atomic_slots = 1024;

template <bool Atomic> __global__ void __launch_bounds__(group_size) block_sums(const float* in, float* partials) {
  const float sum = cub::BlockReduce<float, group_size>().Sum(in[std::size_t{blockIdx.x} * group_size + threadIdx.x]);
  if (threadIdx.x != 0) return;
  if constexpr (Atomic)
    atomicAdd(partials + blockIdx.x % atomic_slots, sum);
  else
    partials[blockIdx.x] = sum;
}

} // namespace

void cub_sum(const float* in, std::size_t n, float* sum) {
  run_cub([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
    cub::DeviceReduce::Sum(memory, bytes, in, sum, static_cast<int>(n), stream);
  });
}

void cub_sum(const std::complex<double>* in, std::size_t n, std::complex<double>* sum) {
  run_cub([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
    cub::DeviceReduce::Reduce(memory, bytes, reinterpret_cast<const double2*>(in), reinterpret_cast<double2*>(sum),
                              static_cast<int>(n), add_pairs{}, double2{0, 0}, stream);
  });
}

void cub_dot(const float* a, const float* b, std::size_t n, float* sum) {
  run_cub([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
    const auto products = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), product_at{a, b});
    cub::DeviceReduce::Sum(memory, bytes, products, sum, static_cast<int>(n), stream);
  });
}

template <class Index> void cub_arg_max(const float* in, std::size_t n, float* value, Index* index) {
  run_cub([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
    cub::DeviceReduce::ArgMax(memory, bytes, in, value, index, static_cast<std::int64_t>(n), stream);
  });
}
template void cub_arg_max(const float*, std::size_t, float*, std::int32_t*);
template void cub_arg_max(const float*, std::size_t, float*, std::int64_t*);

void cub_histogram(const float* in, std::size_t n, int* counts) {
  run_cub([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
    constexpr int levels = bins + 1;
    cub::DeviceHistogram::HistogramEven(memory, bytes, in, counts, levels, 0.0F, 1.0F, static_cast<int>(n), stream);
  });
}

void cuda_block_sums_by_atomics(const float* in, std::size_t n, float* sum) {
  const workspace& space = shared_workspace();
  cudaMemsetAsync(space.partials, 0, atomic_slots * sizeof(float), space.stream);
  block_sums<true><<<n / group_size, group_size, 0, space.stream>>>(in, space.partials);
  cub_sum(space.partials, atomic_slots, sum);
}

void cuda_block_sums_by_stores(const float* in, std::size_t n, float* sum) {
  const workspace& space = shared_workspace();
  block_sums<false><<<n / group_size, group_size, 0, space.stream>>>(in, space.partials);
  cub_sum(space.partials, n / group_size, sum);
}

} // namespace peers
