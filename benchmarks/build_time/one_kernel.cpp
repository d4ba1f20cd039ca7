// scripts/bench times how long this takes to build.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  int* squares = sycl::malloc_shared<int>(100, queue);
  queue.parallel_for(100, [=](sycl::id<1> i) { squares[i] = static_cast<int>(i * i); }).wait();
  const bool is_right = squares[9] == 81;
  sycl::free(squares, queue);
  return is_right ? 0 : 1;
}
