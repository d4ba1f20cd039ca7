// CUB's and Thrust's algorithms as plain functions on device memory. Each returns when its work is done. They keep
// their temporary memory from call to call, and write what they return straight to the host.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define FALX_BENCH_EVERYWHERE __host__ __device__
#else
#define FALX_BENCH_EVERYWHERE
#endif

namespace falx::bench {

/// An element of 16 bytes.
struct alignas(16) record {
  std::uint64_t key;
  std::uint64_t payload;

  bool operator==(const record&) const = default;
};

FALX_BENCH_EVERYWHERE inline std::uint32_t key_of(std::uint32_t x) { return x; }
FALX_BENCH_EVERYWHERE inline std::uint64_t key_of(std::uint64_t x) { return x; }
FALX_BENCH_EVERYWHERE inline std::uint64_t key_of(const record& x) { return x.key; }

struct is_odd {
  template <class T> FALX_BENCH_EVERYWHERE bool operator()(const T& x) const { return key_of(x) % 2 == 1; }
};

/// An order that no library can turn into a radix sort.
struct scrambled_less {
  template <class T> FALX_BENCH_EVERYWHERE bool operator()(const T& x, const T& y) const {
    return (key_of(x) ^ 0x5555U) < (key_of(y) ^ 0x5555U);
  }
};

namespace with_cub {

void copy(const void* from, void* to, std::size_t bytes);
template <class T> T sum(const T* in, std::size_t count);
template <class T> void inclusive_sum(const T* in, T* out, std::size_t count);
/// The arrays hold `count` complex numbers.
void inclusive_complex_sum(const double* in, double* out, std::size_t count);
template <class T> std::size_t copy_odd(const T* in, T* out, std::size_t count);

// The sorts work in place.
template <class T> void sort_scrambled(T* keys, std::size_t count);
template <class T> void radix_sort(T* keys, std::size_t count);
void radix_sort_pairs(std::uint32_t* keys, std::uint32_t* values, std::size_t count);

} // namespace with_cub

enum class set_operation : std::uint8_t { set_union, intersection, difference, symmetric_difference };

namespace with_thrust {
/// `in` holds two sorted sequences of `count` elements. Returns the number of outputs.
std::size_t combine_sets(set_operation which, const std::uint32_t* in, std::size_t count, std::uint32_t* out);
} // namespace with_thrust

} // namespace falx::bench
