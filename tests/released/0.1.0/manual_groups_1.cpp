#include <sycl/sycl.hpp>

namespace ex = sycl::ext::oneapi::experimental;

int main() {
  sycl::queue queue;
  int* sums = sycl::malloc_shared<int>(2, queue);
  queue
      .parallel_for(sycl::nd_range<1>{32, 32},
                    [=](sycl::nd_item<1> item) {
                      const int lane = static_cast<int>(item.get_local_id(0));
                      const auto side = ex::binary_partition(item.get_sub_group(), lane % 2 == 1);
                      const int sum = sycl::reduce_over_group(side, lane, sycl::plus<>{});
                      if (side.leader()) sums[side.get_group_linear_id()] = sum;
                    })
      .wait();
  const bool right = sums[0] == 240 && sums[1] == 256;
  sycl::free(sums, queue);
  return right ? 0 : 1;
}
