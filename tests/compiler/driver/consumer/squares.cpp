// A user's program. It prints a sum from the CPU, and whether it has GPU code.
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  sycl::queue queue{sycl::cpu_selector_v};
  int* squares = sycl::malloc_shared<int>(100, queue);
  queue.parallel_for(100, [=](sycl::id<1> i) { squares[i] = static_cast<int>(i * i); }).wait();
  int sum = 0;
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : sum)
#endif
  for (int i = 0; i < 100; ++i) sum += squares[i];
  std::printf("%d %d\n", sum, FALX_DETAIL_HAS_GPU_CODE);
  sycl::free(squares, queue);
}
