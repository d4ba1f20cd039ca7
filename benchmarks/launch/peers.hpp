// The same kernels in CUDA and OpenMP. Each returns when its work is complete.
#pragma once

#include <cstddef>

namespace peers {

inline constexpr unsigned tile = 16;

void cuda_triad(float* a, const float* b, const float* c, std::size_t n);
/// With a float4 for each thread. `n` is a multiple of 4.
void cuda_wide_triad(float* a, const float* b, const float* c, std::size_t n);
void cuda_tiled_matmul(float* c, const float* a, const float* b, std::size_t n);

/// `launches` times: cuLaunchKernel of a kernel that increments `count`, then cuStreamSynchronize.
void driver_launch_and_wait(int* count, std::size_t launches);

void openmp_triad(float* a, const float* b, const float* c, std::size_t n);
/// One step on the inside of an n by n grid.
void openmp_stencil(float* to, const float* from, std::size_t n);

} // namespace peers
