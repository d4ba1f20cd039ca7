// The same reductions in CUB, CUDA and OpenMP. Each returns when its work is complete.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>

namespace peers {

inline constexpr unsigned bins = 64;
inline constexpr unsigned group_size = 256;

void cub_sum(const float* in, std::size_t n, float* sum);
void cub_sum(const std::complex<double>* in, std::size_t n, std::complex<double>* sum);
void cub_dot(const float* a, const float* b, std::size_t n, float* sum);
template <class Index> void cub_arg_max(const float* in, std::size_t n, float* value, Index* index);

/// Counts the samples in each of `bins` equal parts of [0, 1).
void cub_histogram(const float* in, std::size_t n, int* counts);

// One element for each thread, in blocks of `group_size`. A block adds its sum atomically to one of a few slots, or
// stores it; CUB then sums those.
void cuda_block_sums_by_atomics(const float* in, std::size_t n, float* sum);
void cuda_block_sums_by_stores(const float* in, std::size_t n, float* sum);

float openmp_dot(const float* a, const float* b, std::size_t n);

/// The exclusive or of the bits of `n` words of `a`, and of `b` unless it is null: as near to only reading as can be.
std::uint32_t openmp_read(const void* a, const void* b, std::size_t n);

} // namespace peers
