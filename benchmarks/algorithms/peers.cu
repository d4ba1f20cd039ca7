#include "peers.hpp"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/complex>
#include <thrust/execution_policy.h>
#include <thrust/set_operations.h>

#include <stdexcept>

namespace falx::bench::with_cub {
namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

/// Device memory that only grows.
class arena {
public:
  template <class T> T* get(std::size_t count) {
    if (count * sizeof(T) > m_bytes) {
      check(cudaFree(m_memory));
      m_bytes = count * sizeof(T);
      check(cudaMalloc(&m_memory, m_bytes));
    }
    return static_cast<T*>(m_memory);
  }

private:
  void* m_memory = nullptr;
  std::size_t m_bytes = 0;
};

arena workspace;
arena spare_keys;
arena spare_values;

template <class T> T* on_host() {
  static T* const result = [] {
    T* memory = nullptr;
    check(cudaMallocHost(&memory, sizeof(T)));
    return memory;
  }();
  return result;
}

/// Calls `algorithm(temporary, bytes)` for the size of its temporary and then for the work, and waits.
template <class Algorithm> void run(Algorithm algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  check(algorithm(workspace.get<char>(bytes), bytes));
  check(cudaStreamSynchronize(nullptr));
}

/// CUB is fastest with 32-bit counts, except in its radix sort.
int narrow(std::size_t count) { return static_cast<int>(count); }

template <class T> void bring_home(cub::DoubleBuffer<T> buffers, T* home, std::size_t count) {
  if (buffers.Current() != home) copy(buffers.Current(), home, count * sizeof(T));
}

} // namespace

void copy(const void* from, void* to, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
  check(cudaStreamSynchronize(nullptr));
}

template <class T> T sum(const T* in, std::size_t count) {
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(room, bytes, in, on_host<T>(), narrow(count));
  });
  return *on_host<T>();
}

template <class T> void inclusive_sum(const T* in, T* out, std::size_t count) {
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(room, bytes, in, out, narrow(count));
  });
}

void inclusive_complex_sum(const double* in, double* out, std::size_t count) {
  using complex = cuda::std::complex<double>;
  inclusive_sum(reinterpret_cast<const complex*>(in), reinterpret_cast<complex*>(out), count);
}

template <class T> std::size_t copy_odd(const T* in, T* out, std::size_t count) {
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceSelect::If(room, bytes, in, out, on_host<int>(), narrow(count), is_odd{});
  });
  return static_cast<std::size_t>(*on_host<int>());
}

template <class T> void sort_scrambled(T* keys, std::size_t count) {
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(room, bytes, keys, narrow(count), scrambled_less{});
  });
}

template <class T> void radix_sort(T* keys, std::size_t count) {
  cub::DoubleBuffer<T> buffers(keys, spare_keys.get<T>(count));
  run([&](void* room, std::size_t& bytes) { return cub::DeviceRadixSort::SortKeys(room, bytes, buffers, count); });
  bring_home(buffers, keys, count);
}

void radix_sort_pairs(std::uint32_t* keys, std::uint32_t* values, std::size_t count) {
  cub::DoubleBuffer<std::uint32_t> key_buffers(keys, spare_keys.get<std::uint32_t>(count));
  cub::DoubleBuffer<std::uint32_t> value_buffers(values, spare_values.get<std::uint32_t>(count));
  run([&](void* room, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(room, bytes, key_buffers, value_buffers, count);
  });
  bring_home(key_buffers, keys, count);
  bring_home(value_buffers, values, count);
}

template std::uint32_t sum(const std::uint32_t*, std::size_t);
template std::uint64_t sum(const std::uint64_t*, std::size_t);
template float sum(const float*, std::size_t);
template void inclusive_sum(const std::uint32_t*, std::uint32_t*, std::size_t);
template void inclusive_sum(const std::uint64_t*, std::uint64_t*, std::size_t);
template void inclusive_sum(const float*, float*, std::size_t);
template std::size_t copy_odd(const std::uint32_t*, std::uint32_t*, std::size_t);
template std::size_t copy_odd(const std::uint64_t*, std::uint64_t*, std::size_t);
template std::size_t copy_odd(const record*, record*, std::size_t);
template void sort_scrambled(std::uint32_t*, std::size_t);
template void sort_scrambled(std::uint64_t*, std::size_t);
template void sort_scrambled(record*, std::size_t);
template void radix_sort(std::uint32_t*, std::size_t);
template void radix_sort(std::uint64_t*, std::size_t);
template void radix_sort(float*, std::size_t);

} // namespace falx::bench::with_cub

namespace falx::bench::with_thrust {
namespace {

/// Thrust takes one block for each call, and would otherwise allocate it within the timing.
struct kept_memory {
  using value_type = char;
  char* allocate(std::ptrdiff_t bytes) { return with_cub::workspace.get<char>(static_cast<std::size_t>(bytes)); }
  void deallocate(char*, std::size_t) {}
};

} // namespace

std::size_t combine_sets(set_operation which, const std::uint32_t* in, std::size_t count, std::uint32_t* out) {
  kept_memory memory;
  const auto policy = thrust::cuda::par(memory);
  const std::uint32_t* const middle = in + count;
  const std::uint32_t* const end = middle + count;
  switch (which) {
  case set_operation::set_union: return thrust::set_union(policy, in, middle, middle, end, out) - out;
  case set_operation::intersection: return thrust::set_intersection(policy, in, middle, middle, end, out) - out;
  case set_operation::difference: return thrust::set_difference(policy, in, middle, middle, end, out) - out;
  case set_operation::symmetric_difference: break;
  }
  return thrust::set_symmetric_difference(policy, in, middle, middle, end, out) - out;
}

} // namespace falx::bench::with_thrust
