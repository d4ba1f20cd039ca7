// Fibers, and a kernel that is abandoned on them, must leave AddressSanitizer quiet. An overrun of USM must not.
// Variables that it moves off the stack stay in their address space.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <array>
#include <cstdio>

namespace {

bool is_private(int* address) {
  return sycl::khr::dynamic_addrspace_cast<sycl::access::address_space::private_space>(address) == address;
}

bool knows_private_memory(sycl::queue& queue, int* answers) {
  int outside = 0;
  queue.parallel_for(sycl::nd_range<1>{64, 32}, [=, submitters = &outside](sycl::nd_item<1> item) {
    int own = 0;
    sycl::group_barrier(item.get_group());
    answers[item.get_global_id(0)] = is_private(&own) && !is_private(submitters) && !is_private(answers) ? 1 : 0;
  });
  std::array<int, 64> copied{};
  queue.wait();
  queue.copy(answers, copied.data(), copied.size()).wait();
  return std::ranges::count(copied, 1) == 64 && is_private(&outside);
}

} // namespace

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
  if (errors == 1 && data[63] == 80 && knows_private_memory(queue, data)) std::fputs("fibers are clean\n", stderr);
  queue.parallel_for(65, [=](sycl::id<1> i) { data[i] = static_cast<int>(i); }).wait();
}
