#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue{sycl::cpu_selector_v};
  int* sums = sycl::malloc_shared<int>(4, queue);
  queue
      .parallel_for(sycl::nd_range<1>{1024, 256},
                    [=](sycl::nd_item<1> item) {
                      const int sum =
                          sycl::reduce_over_group(item.get_group(), int(item.get_local_id(0)), sycl::plus<>());
                      if (item.get_local_id(0) == 0) sums[item.get_group(0)] = sum;
                    })
      .wait();
  const bool right = sums[3] == 255 * 256 / 2;
  sycl::free(sums, queue);
  return right ? 0 : 1;
}
