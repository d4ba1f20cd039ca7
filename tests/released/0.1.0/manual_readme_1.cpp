#include <iostream>
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue; // the GPU if there is one, and else all cores
  double* sum = sycl::malloc_shared<double>(1, queue);
  *sum = 0;
  queue
      .parallel_for(1 << 20, sycl::reduction(sum, sycl::plus<>{}),
                    [](sycl::id<1> i, auto& total) { total += 6 / ((i + 1.0) * (i + 1.0)); })
      .wait();
  std::cout << "pi is about " << sycl::sqrt(*sum) << '\n';
}
