#include "peers.hpp"

void peers::openmp_triad(float* a, const float* b, const float* c, std::size_t n) {
#pragma omp parallel for simd schedule(static)
  for (std::size_t i = 0; i < n; ++i) a[i] = b[i] + 3 * c[i];
}

void peers::openmp_stencil(float* to, const float* from, std::size_t n) {
#pragma omp parallel for schedule(static)
  for (std::size_t row = 1; row < n - 1; ++row) {
#pragma omp simd
    for (std::size_t i = (row * n) + 1; i < (row * n) + n - 1; ++i)
      to[i] = 0.25F * (from[i - n] + from[i - 1] + from[i + 1] + from[i + n]);
  }
}
