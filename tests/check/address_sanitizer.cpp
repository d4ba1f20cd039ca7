// Fibers, and a kernel that is abandoned on them, must leave AddressSanitizer quiet. An overrun of USM must not.
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  int errors = 0;
  sycl::queue queue([&](const sycl::exception_list& list) { errors += static_cast<int>(list.size()); });
  int* data = sycl::malloc_device<int>(64, queue);
  for (const bool fails : {false, true, false}) {
    queue.parallel_for(sycl::nd_range<1>{64, 32}, [=](sycl::nd_item<1> item) {
      int own[4] = {1, 2, 3, 4};
      sycl::group_barrier(item.get_group());
      if (fails && item.get_local_id(0) == 5) falx::kernel_error("stop");
      data[item.get_global_id(0)] =
          sycl::reduce_over_group(item.get_group(), own[item.get_local_id(0) % 4], sycl::plus<>{});
    });
    queue.wait_and_throw();
  }
  if (errors == 1 && data[63] == 80) std::fputs("fibers are clean\n", stderr);
  queue.parallel_for(65, [=](sycl::id<1> i) { data[i] = 0; }).wait();
}
