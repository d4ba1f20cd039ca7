#include "gpu_memory.hpp"

std::size_t falx::bench::gpu_bytes_in_use() {
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return total - free;
}
