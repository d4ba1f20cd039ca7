#include "peers.hpp"

void peers::openmp_triad(float* a, const float* b, const float* c, std::size_t n) {
#pragma omp parallel for simd schedule(static)
  for (std::size_t i = 0; i < n; ++i) a[i] = b[i] + 3 * c[i];
}
