#include <sycl/sycl.hpp>

#include <iostream>

int main() {
  sycl::queue queue;
  int* squares = sycl::malloc_shared<int>(1000, queue);
  queue.parallel_for(1000, [=](sycl::id<1> i) { squares[i] = static_cast<int>(i * i); }).wait();
  std::cout << squares[999] << " on " << queue.get_device().get_info<sycl::info::device::name>() << '\n';
  sycl::free(squares, queue);
}
