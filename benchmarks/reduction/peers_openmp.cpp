#include "peers.hpp"

float peers::openmp_dot(const float* a, const float* b, std::size_t n) {
  // A float for each block keeps the sum accurate, and the inner loop as fast as a plain one.
  constexpr std::size_t block = 1 << 14;
  double total = 0;
#pragma omp parallel for schedule(static) reduction(+ : total)
  for (std::size_t begin = 0; begin < n; begin += block) {
    const std::size_t end = begin + block < n ? begin + block : n;
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t i = begin; i < end; ++i) sum += a[i] * b[i];
    total += sum;
  }
  return static_cast<float>(total);
}

std::uint32_t peers::openmp_read(const void* a, const void* b, std::size_t n) {
  using word [[gnu::may_alias]] = std::uint32_t;
  const auto* const first = static_cast<const word*>(a);
  const auto* const second = static_cast<const word*>(b);
  std::uint32_t bits = 0;
  if (second == nullptr) {
#pragma omp parallel for simd schedule(static) reduction(^ : bits)
    for (std::size_t i = 0; i < n; ++i) bits ^= first[i];
  } else {
#pragma omp parallel for simd schedule(static) reduction(^ : bits)
    for (std::size_t i = 0; i < n; ++i) bits ^= first[i] ^ second[i];
  }
  return bits;
}
