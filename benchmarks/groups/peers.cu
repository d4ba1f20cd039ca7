#include "peers.hpp"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

namespace falx::bench::groups {
namespace {

namespace cg = cooperative_groups;

template <unsigned Size = work_group_size> __device__ std::size_t global_id() {
  return (std::size_t{blockIdx.x} * Size) + threadIdx.x;
}

template <bool Rolled = false, unsigned Size = work_group_size, class T, class Collective>
__device__ void repeat(arrays<T> data, bool writes, Collective collective) {
  const T x = data.in[global_id<Size>()];
  T total = 0;
  if constexpr (Rolled) {
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) total += collective(x + static_cast<T>(round));
  } else {
    for (int round = 0; round < rounds; ++round) total += collective(x + static_cast<T>(round));
  }
  if (writes) data.out[global_id<Size>()] = total;
}

template <class T, bool Binary> __global__ void partition_reduce(arrays<T> data) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const std::uint32_t label = data.labels[global_id()];
  const cg::coalesced_group part = Binary ? cg::binary_partition(warp, label != 0) : cg::labeled_partition(warp, label);
  repeat(data, true, [&](T x) { return cg::reduce(part, x, cg::plus<T>()); });
}

template <class T, int Width, bool Rolled = false> __global__ void warp_reduce(arrays<T> data) {
  using method = cub::WarpReduce<T, Width>;
  __shared__ typename method::TempStorage storage[work_group_size / Width];
  repeat<Rolled>(data, threadIdx.x % Width == 0, [&](T x) { return method(storage[threadIdx.x / Width]).Sum(x); });
}

template <class T, int Width> __global__ void warp_scan(arrays<T> data) {
  using method = cub::WarpScan<T, Width>;
  __shared__ typename method::TempStorage storage[work_group_size / Width];
  repeat(data, true, [&](T x) {
    method(storage[threadIdx.x / Width]).InclusiveSum(x, x);
    return x;
  });
}

// CUB asks for a barrier before its storage is used again.

template <class T, unsigned Size, cub::BlockReduceAlgorithm Algorithm> __global__ void block_reduce(arrays<T> data) {
  using method = cub::BlockReduce<T, Size, Algorithm>;
  __shared__ typename method::TempStorage storage;
  repeat<false, Size>(data, threadIdx.x == 0, [&](T x) {
    const T sum = method(storage).Sum(x);
    __syncthreads();
    return sum;
  });
}

template <class T, unsigned Size> __global__ void block_reduce_to_all(arrays<T> data) {
  using method = cub::BlockReduce<T, Size, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>;
  __shared__ typename method::TempStorage storage;
  __shared__ T result;
  repeat<false, Size>(data, threadIdx.x == 0, [&](T x) {
    const T sum = method(storage).Sum(x);
    if (threadIdx.x == 0) result = sum;
    __syncthreads();
    return result;
  });
}

template <class T, cub::BlockScanAlgorithm Algorithm> __global__ void block_scan(arrays<T> data) {
  using method = cub::BlockScan<T, work_group_size, Algorithm>;
  __shared__ typename method::TempStorage storage;
  repeat(data, true, [&](T x) {
    method(storage).InclusiveSum(x, x);
    __syncthreads();
    return x;
  });
}

template <class T, unsigned Size, unsigned... Larger>
auto kernel_of(peer which, unsigned threads) -> void (*)(arrays<T>) {
  if constexpr (sizeof...(Larger) != 0) {
    if (threads != Size) return kernel_of<T, Larger...>(which, threads);
  }
  switch (which) {
  case peer::binary_partition: return partition_reduce<T, true>;
  case peer::labeled_partition: return partition_reduce<T, false>;
  case peer::warp_reduce: return warp_reduce<T, 32>;
  case peer::warp_scan: return warp_scan<T, 32>;
  case peer::chunk_reduce: return warp_reduce<T, chunk_size>;
  case peer::chunk_reduce_rolled: return warp_reduce<T, chunk_size, true>;
  case peer::chunk_scan: return warp_scan<T, chunk_size>;
  case peer::block_reduce: return block_reduce<T, Size, cub::BLOCK_REDUCE_WARP_REDUCTIONS>;
  case peer::block_reduce_raking: return block_reduce<T, Size, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>;
  case peer::block_reduce_raking_to_all: return block_reduce_to_all<T, Size>;
  case peer::block_scan: return block_scan<T, cub::BLOCK_SCAN_RAKING>;
  case peer::block_scan_warps: return block_scan<T, cub::BLOCK_SCAN_WARP_SCANS>;
  }
  return nullptr;
}

} // namespace

template <class T> void run_peer(peer which, arrays<T> data) {
  kernel_of<T, 64, 96, 128, 192, 256, 384, 512, 768, 1024>(
      which, data.threads)<<<static_cast<unsigned>(data.size / data.threads), data.threads>>>(data);
  cudaDeviceSynchronize();
}

template void run_peer(peer, arrays<float>);
template void run_peer(peer, arrays<int>);

} // namespace falx::bench::groups
