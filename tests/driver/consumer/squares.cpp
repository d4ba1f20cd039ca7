// A user's program. It prints a sum from the CPU, and whether it has GPU code.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <numeric>

int main() {
  sycl::queue queue{sycl::cpu_selector_v};
  int* squares = sycl::malloc_shared<int>(100, queue);
  queue.parallel_for(100, [=](sycl::id<1> i) { squares[i] = static_cast<int>(i * i); }).wait();
  std::printf("%d %d\n", std::accumulate(squares, squares + 100, 0), FALX_DETAIL_HAS_GPU_CODE);
  sycl::free(squares, queue);
}
