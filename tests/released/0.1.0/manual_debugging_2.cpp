#include <sycl/sycl.hpp>

#include <iostream>

float checked_root(float x) {
  if (x < 0) falx::kernel_error("no root of a negative number");
  return sycl::sqrt(x);
}

int main() {
  sycl::queue queue([](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); });
  queue.parallel_for(100, [](sycl::id<1> i) { checked_root(98.0F - i); });
  try {
    queue.wait_and_throw();
  } catch (const sycl::exception& error) {
    std::cout << error.what() << '\n'; // the line, the text, work-item 99 and the kernel
    return 0;
  }
  return 1;
}
