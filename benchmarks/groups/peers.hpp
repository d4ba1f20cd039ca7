// The workloads of groups.cpp in CUDA. Item i adds up, for each round r, the collective of `in[i] + r`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace falx::bench::groups {

inline constexpr int rounds = 64;
inline constexpr unsigned work_group_size = 256;
inline constexpr unsigned chunk_size = 8;

template <class T> struct arrays {
  const T* in;
  const std::uint32_t* labels;
  T* out;
  std::size_t size;
  unsigned threads; ///< of a work-group: work_group_size, or for a block_reduce one of those in peers.cu
};

enum class peer : std::uint8_t {
  binary_partition,
  labeled_partition,
  warp_reduce,
  warp_scan,
  chunk_reduce,
  chunk_reduce_rolled,
  chunk_scan,
  block_reduce,
  block_reduce_raking,
  block_reduce_raking_to_all, ///< then gives every thread the result, as SYCL does
  block_scan,
  block_scan_warps
};

/// Returns when the kernel has ended. Of CUB's reductions only the first member of each group writes `out`.
template <class T> void run_peer(peer which, arrays<T> data);

} // namespace falx::bench::groups
